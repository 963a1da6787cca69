package io.github.cameltransform.internal.source.locate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.ReadAs;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;

/** Data, and how it will be read. */
public record Input(SourceData data, ReadAs reading) {

    static Input of(SourceData data, InputFormat format, SourceDefinition source) {
        return new Input(
                data,
                new ReadAs(
                        format,
                        source.csv().encoding().or(data::charset).orElse(UTF_8),
                        data.fileName()
                                .map(Formats::extension)
                                .filter("tsv"::equals)
                                .isPresent()));
    }

    public Input {
        if (data.isText()) {
            reading = new ReadAs(reading.format(), UTF_8, reading.namedTsv());
        }
    }

    public InputFormat format() {
        return reading.format();
    }

    /** The user's own file, or a copy of a stream. */
    StoredFile store(SourceErrors errors, Workspace workspace) {
        return data.path()
                .map(file -> StoredFile.inPlace(file, errors, workspace))
                .orElseGet(() -> StoredFile.copyOf(data.opener().orElseThrow(), errors, workspace));
    }
}
