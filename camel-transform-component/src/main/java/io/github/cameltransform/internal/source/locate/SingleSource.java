package io.github.cameltransform.internal.source.locate;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.csv.CsvDialect;
import io.github.cameltransform.internal.format.csv.PlainCsv;
import io.github.cameltransform.internal.format.parquet.ParquetFile;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.stage.ExpectedColumns;
import io.github.cameltransform.internal.source.stage.InferenceDuringScan;
import io.github.cameltransform.internal.source.stage.OpenSource;
import io.github.cameltransform.internal.source.stage.TextCells;
import io.github.cameltransform.internal.source.stage.TextRelation;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A source that is one file or one stream. */
final class SingleSource implements LocatedSource {
    /** Up to here the scan is over before DuckDB could have started. */
    private static final long MOST_SCANNED_FIRST = 1 << 20;

    private final SourceDefinition source;
    private final Input input;
    private final Workspace workspace;
    private final SourceErrors errors;
    private final StoredFile original;

    SingleSource(SourceDefinition source, Input input, Workspace workspace) {
        this.source = source;
        this.input = input;
        this.workspace = workspace;
        this.errors = new SourceErrors(source.name());
        this.original = input.store(errors, workspace);
    }

    @Override
    public List<StoredFile> originals() {
        return List.of(original);
    }

    @Override
    public SourceIdentity identity() {
        return new SourceIdentity(
                source.name(), original.digest(workspace), input.reading().toJson());
    }

    @Override
    public OpenSource open() {
        SourceFile file = new SourceFile(source, input, original.unpacked(workspace), errors, workspace);
        return switch (input.format()) {
            case CSV -> csv(file);
            case PARQUET -> parquet(file);
            case JSON, NDJSON, XLSX -> newRelation().staged(sink -> file.read(sink, Optional.empty()));
        };
    }

    private OpenSource csv(SourceFile file) {
        CsvDialect dialect = file.settleCsv(Optional.empty());
        Supplier<OpenSource> rewritten = () -> newRelation().staged(sink -> file.readCsv(dialect, sink));
        Supplier<Boolean> isPlain = () -> file.typed(() -> PlainCsv.holds(file.text(), dialect));
        boolean scanFirst = file.unpacked().size() <= MOST_SCANNED_FIRST;
        if (file.unpacked().size() <= StoredFile.MOST_IN_MEMORY
                || !PlainCsv.isPossible(file.text(), dialect, source.csv())
                || (scanFirst && !isPlain.get())) {
            return rewritten.get();
        }
        TextRelation relation = newRelation();
        dialect.header().names().forEach(relation.columns()::column);
        Optional<ReadReport> report = !source.isTyped()
                ? Optional.of(file.typed(() -> ReadReport.of(file.text(), dialect, source.csv())))
                : scanFirst
                        ? Optional.of(file.readCsv(dialect, relation.columns()))
                        : InferenceDuringScan.read(
                                isPlain, relation.columns(), sink -> file.readCsv(dialect, sink), workspace);
        if (report.isEmpty()) {
            return rewritten.get();
        }
        ExpectedColumns.require(source, relation.columns().names(), errors);
        StoredFile.Access access = file.unpacked().access(workspace);
        return relation.of(
                new TextCells(PlainCsv.select(access.name(), dialect, source.csv()), access.fileAccess()),
                report.get(),
                scanFirst || source.isTyped()
                        ? Optional.empty()
                        : Optional.of(new OpenSource.Confirmation(isPlain, rewritten)));
    }

    private TextRelation newRelation() {
        return new TextRelation(source, input.format(), errors, workspace);
    }

    private OpenSource parquet(SourceFile file) {
        StoredFile.Access access = file.unpacked().access(workspace);
        ParquetFile parquet = file.typed(() -> ParquetFile.describe(access, errors, workspace));
        ExpectedColumns.require(source, parquet.names(), errors);
        return new OpenSource(
                source,
                "select " + parquet.selectList(source) + " from " + ParquetFile.scan(List.of(access)),
                parquet.shape(),
                List.of(),
                access.fileAccess(),
                ReadReport.nothing().dialectOf(InputFormat.PARQUET),
                List.of(),
                List.of(parquet),
                Optional.empty());
    }
}
