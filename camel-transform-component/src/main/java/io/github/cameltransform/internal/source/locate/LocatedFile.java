package io.github.cameltransform.internal.source.locate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.ReadAs;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;

/** A file's bytes as they came, and how they are to be read. */
record LocatedFile(StoredFile bytes, ReadAs readAs) {
    /** The user's own file, or a copy of a stream. Text that is decoded already comes as UTF-8, whatever is stated. */
    static LocatedFile of(SourceData data, ReadAs readAs, SourceErrors errors, Workspace workspace) {
        return new LocatedFile(
                data.path()
                        .map(file -> StoredFile.inPlace(file, errors, workspace))
                        .orElseGet(() -> StoredFile.copyOf(data.opener().orElseThrow(), errors, workspace)),
                data.isText() ? readAs.ofText() : readAs);
    }

    static ReadAs readAs(SourceData data, InputFormat format, SourceDefinition source) {
        return new ReadAs(
                format,
                source.options().encoding().or(data::charset).orElse(UTF_8),
                data.fileName().map(Formats::extension).filter("tsv"::equals).isPresent());
    }

    SourceFile unpack(SourceDefinition source, Workspace workspace) {
        workspace.checkpoint();
        return new SourceFile(
                bytes.unpacked(workspace),
                readAs,
                source.options(),
                source.columns(),
                source.format().isPresent(),
                workspace);
    }

    ObjectNode toJson() {
        return readAs.toJson().set("file", bytes.toJson());
    }

    static LocatedFile fromJson(JsonNode json, SourceErrors errors, Workspace workspace) {
        return new LocatedFile(
                StoredFile.fromJson(json.path("file"), errors, workspace),
                ReadAs.of(json).orElseThrow());
    }
}
