package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.io.FileBackedBytes;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.Optional;

/**
 * One of the files that a run gives, once it has left its sandbox.
 *
 * @param rows the same table as Parquet, when the bytes would not give its rows back
 */
public record Output(
        Contract contract,
        TableFormat format,
        FileBackedBytes bytes,
        String sha256,
        long rowCount,
        Optional<FileBackedBytes> rows) {
    public enum Role {
        TABLE,
        REJECTS;

        /** The spelling in run records and file names. */
        public String id() {
            return Names.key(name());
        }
    }

    public static Output of(TableFile file, RunOptions options) throws IOException {
        Optional<FileBackedBytes> rows = Encoder.isLossless(file.contract(), options)
                ? Optional.empty()
                : Optional.of(FileBackedBytes.of(file.rows().orElseThrow().file()));
        return new Output(
                file.contract(), file.format(), FileBackedBytes.of(file.file()), file.sha256(), file.rowCount(), rows);
    }

    public Role role() {
        return contract.role();
    }

    Optional<FileBackedBytes> parquet() {
        return format == TableFormat.PARQUET ? Optional.of(bytes) : rows;
    }

    public long size() {
        return bytes.size();
    }
}
