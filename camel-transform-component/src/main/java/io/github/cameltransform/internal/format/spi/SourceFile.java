package io.github.cameltransform.internal.format.spi;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.csv.CsvDialect;
import io.github.cameltransform.internal.format.csv.CsvRows;
import io.github.cameltransform.internal.format.json.JsonRows;
import io.github.cameltransform.internal.format.xlsx.SheetRows;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.locate.Input;
import java.io.IOException;
import java.util.Optional;

/** One file of a source, unpacked, whose rows Java can read. */
public record SourceFile(
        SourceDefinition source, Input input, StoredFile unpacked, SourceErrors errors, Workspace workspace) {
    public interface Read<T> {
        T run() throws IOException;
    }

    public TextFile text() {
        return new TextFile(unpacked, input.reading().charset(), errors, workspace);
    }

    public CsvDialect settleCsv(Optional<Character> earlierDelimiter) {
        return typed(() -> CsvDialect.settle(
                text(),
                source,
                earlierDelimiter.or(
                        () -> Optional.of('\t').filter(tab -> input.reading().namedTsv()))));
    }

    public ReadReport readCsv(CsvDialect dialect, RowSink sink) {
        return typed(() -> {
            CsvRows.read(text(), dialect, source.csv(), sink);
            return ReadReport.of(text(), dialect, source.csv());
        });
    }

    public ReadReport read(RowSink sink, Optional<Character> earlierDelimiter) {
        return typed(() -> switch (input.format()) {
            case CSV -> readCsv(settleCsv(earlierDelimiter), sink);
            case XLSX -> SheetRows.read(unpacked.onDisk(workspace), source.xlsx(), sink, errors, workspace);
            case JSON, NDJSON -> {
                JsonRows.read(text(), input.format(), sink);
                yield ReadReport.nothing();
            }
            case PARQUET -> throw new IllegalStateException("only DuckDB reads Parquet");
        });
    }

    /** A file that is being written looks malformed, so a change is ruled out before any other fault is reported. */
    public <T> T typed(Read<T> read) {
        try {
            return read.run();
        } catch (IOException e) {
            unpacked.requireUnchanged();
            throw text().failure(e);
        } catch (TransformException e) {
            unpacked.requireUnchanged();
            throw e;
        }
    }
}
