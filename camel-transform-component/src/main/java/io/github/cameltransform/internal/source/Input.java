package io.github.cameltransform.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.Workspace;
import java.nio.charset.Charset;

/** Data, and the format in which it will be read. */
record Input(SourceData data, InputFormat format) {
    /** The bytes on disk: the user's own file, or a copy of a stream. */
    StoredFile store(SourceErrors errors, Workspace workspace) {
        if (data.content() instanceof SourceData.FileContent file) {
            return StoredFile.inPlace(file.path(), errors);
        }
        return StoredFile.copyOf(
                data.content() instanceof SourceData.TextContent text
                        ? text.utf8()
                        : ((SourceData.StreamContent) data.content()).opener(),
                errors,
                workspace);
    }

    Charset charset(SourceDefinition source) {
        return data.content() instanceof SourceData.TextContent
                ? UTF_8
                : source.csv().encoding().or(data::charset).orElse(UTF_8);
    }

    boolean isNamedTsv() {
        return data.fileName().map(Formats::extension).filter("tsv"::equals).isPresent();
    }
}
