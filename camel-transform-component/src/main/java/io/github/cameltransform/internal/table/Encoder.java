package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Writes finished rows in the run's format. */
public record Encoder(RunOptions options, Sandbox sandbox, Workspace workspace) {
    /** Whether the bytes give the rows back exactly. */
    public static boolean isLossless(Contract contract, RunOptions options) {
        return contract.writer(options.format())
                .isLossless(contract.table().columns(), isSpreadsheetSafe(contract, options));
    }

    // The cells of problems came from outside, and go to a person.
    private static boolean isSpreadsheetSafe(Contract contract, RunOptions options) {
        return options.spreadsheetSafe() || contract.role() == Role.PROBLEMS;
    }

    public Encoder as(TableFormat format) {
        return new Encoder(options.withFormat(format), sandbox, workspace);
    }

    public TableFile encode(FinishedRows rows) throws IOException {
        return encode(rows, "", false);
    }

    /** Rows that a later run will read are kept as Parquet too. */
    public TableFile encode(FinishedRows rows, String partition, boolean readLater) throws IOException {
        // Finished rows are Parquet already.
        boolean isParquet = options.format() == TableFormat.PARQUET;
        Path file = isParquet ? rows.file() : convert(rows);
        return new TableFile(
                rows.contract(),
                options.format(),
                partition,
                file,
                rows.rowCount(),
                TableFile.digest(file, workspace),
                Optional.of(rows),
                !isParquet && (readLater || !isLossless(rows.contract(), options)));
    }

    private Path convert(FinishedRows rows) throws IOException {
        Path copied = sandbox.file(
                rows.file().getFileName() + "-" + rows.contract().role().id());
        new TableSql(rows.contract(), isSpreadsheetSafe(rows.contract(), options))
                .convert(rows, options.format(), copied)
                .runIn(sandbox);
        DeclaredTable table = rows.contract().table();
        return rows.contract()
                .writer(options.format())
                .finish(copied, table.name(), table.columns(), rows.rowCount(), sandbox, workspace);
    }
}
