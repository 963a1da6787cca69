package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TableFormat;
import java.io.IOException;
import java.util.Optional;

/**
 * A table that has left its sandbox.
 *
 * @param parquet from which its rows are read, when the bytes are Parquet or would not give them back
 */
public record Sealed(
        Contract contract,
        TableFormat format,
        SealedBytes bytes,
        String sha256,
        long rowCount,
        Optional<SealedBytes> parquet) {
    public static Sealed of(Written written, RunOptions options) throws IOException {
        SealedBytes bytes = SealedBytes.seal(written.file());
        Optional<SealedBytes> parquet = Optional.of(bytes).filter(same -> written.format() == TableFormat.PARQUET);
        if (!Encoder.isLossless(written.contract(), options)) {
            parquet = Optional.of(SealedBytes.seal(written.rows().orElseThrow().file()));
        }
        return new Sealed(written.contract(), written.format(), bytes, written.sha256(), written.rowCount(), parquet);
    }

    public long size() {
        return bytes.size();
    }
}
