package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Writes finished rows in the run's format. */
public record Encoder(RunOptions options, Sandbox sandbox, Workspace workspace) {
    /** Whether the bytes give the rows back exactly. */
    public static boolean isLossless(Contract contract, RunOptions options) {
        return Formats.writer(options.format()).isLossless(contract.table().columns(), options.spreadsheetSafe());
    }

    public TableFile encode(FinishedRows rows) throws IOException {
        // Finished rows are Parquet already.
        Path file = options.format() == TableFormat.PARQUET ? rows.file() : convert(rows);
        return TableFile.of(rows.contract(), options.format(), file, rows.rowCount(), Optional.of(rows), workspace);
    }

    private Path convert(FinishedRows rows) throws IOException {
        Path copied = sandbox.file(rows.file().getFileName() + "-encoded");
        new TableSql(rows.contract(), options.spreadsheetSafe())
                .convert(rows, options.format(), copied)
                .runIn(sandbox);
        DeclaredTable table = rows.contract().table();
        return Formats.writer(options.format())
                .finish(copied, table.name(), table.columns(), rows.rowCount(), sandbox, workspace);
    }
}
