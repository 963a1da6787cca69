package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.io.FileBackedBytes;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A table's bytes in a sandbox.
 *
 * @param partition as {@link Partition#path}; empty for a whole table
 * @param rows the same table as Parquet, when it was written by way of that
 * @param keepsRows whether that Parquet must leave the sandbox with the bytes
 */
public record TableFile(
        Contract contract,
        TableFormat format,
        String partition,
        Path file,
        long rowCount,
        String sha256,
        Optional<FinishedRows> rows,
        boolean keepsRows) {
    public static String digest(Path file, Workspace workspace) throws IOException {
        try (InputStream bytes = workspace.watched(Files.newInputStream(file))) {
            return Sha256.of(bytes);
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

    /** Takes a file's bytes out of its sandbox. */
    public interface Holder {
        Supplier<InputStream> hold(Path file) throws IOException;
    }

    public static Supplier<InputStream> hold(Path file) throws IOException {
        return FileBackedBytes.of(file)::open;
    }

    public Output toOutput(List<Long> nullCounts, Holder holder, Workspace workspace) throws IOException {
        Optional<Output.Rows> kept = Optional.empty();
        if (keepsRows) {
            Path parquet = rows.orElseThrow().file();
            String digest = digest(parquet, workspace);
            kept = Optional.of(new Output.Rows(holder.hold(parquet), digest));
        }
        Output.Summary summary = new Output.Summary(partition, rowCount, Files.size(file), sha256, nullCounts);
        return new Output(contract, format, summary, holder.hold(file), kept);
    }
}
