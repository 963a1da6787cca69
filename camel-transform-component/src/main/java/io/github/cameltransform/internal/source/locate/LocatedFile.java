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
import io.github.cameltransform.internal.support.Json;
import java.util.Optional;

/** A file's bytes as they came, the entry to read if they are an archive, and how that is to be read. */
record LocatedFile(StoredFile bytes, Optional<ZipDirectory.Entry> entry, ReadAs readAs) {
    static LocatedFile of(SourceData data, ReadAs readAs, SourceErrors errors, Workspace workspace) {
        return new LocatedFile(Supply.store(data, errors, workspace), Optional.empty(), ofDecoded(data, readAs));
    }

    /** Text that is decoded already comes as UTF-8, whatever is stated. */
    static ReadAs ofDecoded(SourceData data, ReadAs readAs) {
        return data.isText() ? readAs.ofText() : readAs;
    }

    static ReadAs readAs(SourceData data, InputFormat format, SourceDefinition source) {
        return new ReadAs(
                format,
                source.options().encoding().or(data::charset).orElse(UTF_8),
                data.fileName().map(Formats::extension).filter("tsv"::equals).isPresent());
    }

    /** The file, or a copy of its entry. */
    StoredFile content(Workspace workspace) {
        if (entry.isEmpty()) {
            return bytes;
        }
        StoredFile content = new ZipArchive(bytes, workspace)
                .unpack(entry.get(), bytes.errors().inEntry(entry.get().name()));
        if (readAs.format() != InputFormat.XLSX && ZipArchive.isZip(content, false)) {
            throw content.errors()
                    .invalid(
                            "is itself a zip. Unpack the outer one first; or, if this is a workbook, state its format as xlsx.");
        }
        return content;
    }

    SourceFile unpack(SourceDefinition source, Workspace workspace) {
        return unpack(content(workspace), source, workspace);
    }

    SourceFile unpack(StoredFile content, SourceDefinition source, Workspace workspace) {
        workspace.checkpoint();
        return new SourceFile(
                content.unpacked(workspace),
                readAs,
                source.options(),
                source.requiredColumns(),
                source.format().isPresent(),
                workspace);
    }

    ObjectNode toJson() {
        return reading().set("file", bytes.toJson());
    }

    /** Its JSON without the bytes. */
    ObjectNode reading() {
        ObjectNode json = readAs.toJson();
        entry.ifPresent(chosen -> json.set("entry", Json.MAPPER.valueToTree(chosen)));
        return json;
    }

    static LocatedFile fromJson(JsonNode json, SourceErrors errors, Workspace workspace) {
        return fromJson(json, StoredFile.fromJson(json.path("file"), errors, workspace));
    }

    static LocatedFile fromJson(JsonNode json, StoredFile bytes) {
        return new LocatedFile(
                bytes,
                json.optional("entry").map(entry -> Json.MAPPER.convertValue(entry, ZipDirectory.Entry.class)),
                ReadAs.of(json).orElseThrow());
    }
}
