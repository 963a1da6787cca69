package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A table's bytes in a sandbox.
 *
 * @param rows the same table as Parquet, when it was written by way of that
 */
public record TableFile(
        Contract contract, TableFormat format, Path file, long rowCount, String sha256, Optional<FinishedRows> rows) {
    /** Hashes the file. */
    public static TableFile of(
            Contract contract,
            TableFormat format,
            Path file,
            long rowCount,
            Optional<FinishedRows> rows,
            Workspace workspace)
            throws IOException {
        try (InputStream bytes = workspace.watched(Files.newInputStream(file))) {
            return new TableFile(contract, format, file, rowCount, Sha256.of(bytes), rows);
        }
    }

    public List<ColumnStatistics> statistics(Sandbox sandbox, Workspace workspace) throws IOException {
        return ColumnStatistics.of(
                rows.map(FinishedRows::file).orElse(file),
                rows.isPresent() ? TableFormat.PARQUET : format,
                contract.table().columns(),
                sandbox,
                workspace);
    }
}
