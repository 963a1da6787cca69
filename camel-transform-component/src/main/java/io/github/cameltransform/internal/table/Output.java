package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.io.SealedBytes;
import java.io.IOException;
import java.util.Optional;

/**
 * A table that has left its sandbox.
 *
 * @param rows the same table as Parquet, when the bytes would not give its rows back
 */
public record Output(
        Contract contract,
        TableFormat format,
        SealedBytes bytes,
        String sha256,
        long rowCount,
        Optional<SealedBytes> rows) {

    public static Output of(TableFile written, RunOptions options) throws IOException {
        Optional<SealedBytes> rows = Encoder.isLossless(written.contract(), options)
                ? Optional.empty()
                : Optional.of(SealedBytes.seal(written.rows().orElseThrow().file()));
        return new Output(
                written.contract(),
                written.format(),
                SealedBytes.seal(written.file()),
                written.sha256(),
                written.rowCount(),
                rows);
    }

    Optional<SealedBytes> parquet() {
        return format == TableFormat.PARQUET ? Optional.of(bytes) : rows;
    }

    public long size() {
        return bytes.size();
    }
}
