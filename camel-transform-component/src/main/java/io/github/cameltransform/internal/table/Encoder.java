package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.format.xlsx.XlsxWriter;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Writes finished rows in the run's format. */
public record Encoder(RunOptions options, Sandbox sandbox, Workspace workspace) {
    /**
     * Whether the bytes give the rows back exactly. A workbook and a spreadsheet-safe CSV do not; nor do the JSON formats
     * when a column can hold JSON's null, which they spell as NULL.
     */
    public static boolean isLossless(Contract contract, RunOptions options) {
        return switch (options.format()) {
            case PARQUET -> true;
            case CSV -> !options.spreadsheetSafe();
            case JSON, NDJSON -> contract.columns().stream().noneMatch(column -> column.type() == ColumnType.JSON);
            case XLSX -> false;
        };
    }

    public TableFile encode(FinishedRows rows) throws IOException {
        TableFormat format = options.format();
        Path file = format == TableFormat.PARQUET
                ? rows.file()
                : sandbox.file(rows.file().getFileName() + "-encoded");
        TableSql sql = new TableSql(rows.contract());
        switch (format) {
            case PARQUET -> {}
            case JSON, NDJSON -> sql.convert(rows, format, file).runIn(sandbox);
            case CSV ->
                (options.spreadsheetSafe() ? sql.spreadsheetSafe() : sql)
                        .convert(rows, format, file)
                        .runIn(sandbox);
            case XLSX -> writeWorkbook(rows, file);
        }
        return TableFile.of(rows.contract(), format, file, rows.rowCount(), Optional.of(rows), workspace);
    }

    private void writeWorkbook(FinishedRows rows, Path file) throws IOException {
        Path csv = sandbox.file("cells");
        new TableSql(rows.contract()).convert(rows, TableFormat.CSV, csv).runIn(sandbox);
        DeclaredTable table = rows.contract().table();
        try (InputStream bytes = Files.newInputStream(csv)) {
            XlsxWriter.write(
                    table.name(),
                    table.columns(),
                    rows.rowCount(),
                    WrittenCells.ofCsv(bytes).iterator(),
                    file,
                    workspace);
        }
        Files.delete(csv);
    }
}
