package io.github.cameltransform.internal.source;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Opens a source that is one file, one stream or one list of rows. */
final class SingleSource {
    /** Up to here the scan is over before DuckDB could have started. */
    private static final long MOST_SCANNED_FIRST = 1 << 20;

    private final SourceDefinition source;
    private final Input input;
    private final Workspace workspace;
    private final SourceErrors errors;

    SingleSource(SourceDefinition source, Input input, Workspace workspace) {
        this.source = source;
        this.input = input;
        this.workspace = workspace;
        this.errors = new SourceErrors(source.name());
    }

    OpenSource open() {
        if (input.data().content() instanceof SourceData.RowContent rows) {
            return staged(Optional.empty(), sink -> {
                JavaRows.read(rows.rows(), sink, errors);
                return Settled.nothing();
            });
        }
        StoredFile original = input.store(errors, workspace);
        FileRows file = new FileRows(source, input, original.unpacked(workspace), errors, workspace);
        return switch (input.format()) {
            case CSV -> csv(original, file);
            case PARQUET -> parquet(original, file);
            case JSON, NDJSON, XLSX -> staged(Optional.of(original), sink -> file.read(sink, Optional.empty()));
        };
    }

    private OpenSource csv(StoredFile original, FileRows file) {
        CsvDialect dialect = file.settleCsv(Optional.empty());
        Supplier<OpenSource> rewritten = () -> staged(Optional.of(original), sink -> file.readCsv(dialect, sink));
        Supplier<Boolean> isPlain = () -> file.typed(() -> PlainCsv.holds(file.text(), dialect));
        boolean scanFirst = source.isTyped() || file.unpacked().size() <= MOST_SCANNED_FIRST;
        if (!PlainCsv.isPossible(file.text(), dialect, source.csv()) || (scanFirst && !isPlain.get())) {
            return rewritten.get();
        }

        TextColumns columns = new TextColumns(source, InputFormat.CSV, errors);
        dialect.header().names().forEach(columns::column);
        ExpectedColumns.require(source, columns.names(), errors);
        if (source.isTyped()) {
            file.readCsv(dialect, columns);
        }
        Optional<OpenSource.Confirmation> confirmation =
                scanFirst ? Optional.empty() : Optional.of(new OpenSource.Confirmation(isPlain, rewritten));
        StoredFile.Access access = file.unpacked().access(workspace);
        return ofText(
                original,
                columns,
                PlainCsv.select(access.name(), dialect, source.csv()),
                access.grant(),
                file.typed(() -> Settled.of(file.text(), dialect, source.csv())),
                confirmation);
    }

    /** Java rows have no original: their staged file identifies them. */
    private OpenSource staged(Optional<StoredFile> original, Function<RowSink, Settled> reader) {
        TextColumns columns = new TextColumns(source, original.isPresent() ? input.format() : InputFormat.JSON, errors);
        StagedRows rows = new StagedRows(columns, workspace);
        Settled settled;
        try (rows) {
            settled = reader.apply(rows);
        }
        if (columns.names().isEmpty()) {
            ExpectedColumns.withoutData(source).forEach(rows::column);
        }
        ExpectedColumns.require(source, columns.names(), errors);
        if (original.isEmpty()) {
            columns.names().forEach(settled.dialect().put("format", "rows").putArray("columns")::add);
        }
        return ofText(
                original.orElseGet(() -> StoredFile.inScratch(rows.file(), errors)),
                columns,
                rows.select(),
                rows.file(),
                settled,
                Optional.empty());
    }

    private OpenSource ofText(
            StoredFile original,
            TextColumns columns,
            String textSql,
            Path readable,
            Settled settled,
            Optional<OpenSource.Confirmation> confirmation) {
        String sql = "select " + columns.selectList(textSql, readable, workspace) + " from (" + textSql + ")";
        List<String> warnings = Stream.concat(settled.warnings().stream(), columns.warnings().stream())
                .toList();
        return new OpenSource(
                source,
                sql,
                Set.of(readable),
                List.of(original),
                settled.dialectOf(input.format()),
                warnings,
                List.of(),
                confirmation);
    }

    private OpenSource parquet(StoredFile original, FileRows file) {
        StoredFile.Access access = file.unpacked().access(workspace);
        try (Sandbox sandbox = workspace.openSandbox(Set.of(access.grant()))) {
            ParquetFile parquet = file.typed(() -> ParquetFile.describe(access, sandbox, errors));
            ExpectedColumns.require(source, parquet.names(), errors);
            String sql = "select " + parquet.selectList(source) + " from " + ParquetFile.scan(List.of(access));
            return new OpenSource(
                    source,
                    sql,
                    Set.of(access.grant()),
                    List.of(original),
                    Settled.nothing().dialectOf(InputFormat.PARQUET),
                    List.of(),
                    List.of(parquet),
                    Optional.empty());
        }
    }
}
