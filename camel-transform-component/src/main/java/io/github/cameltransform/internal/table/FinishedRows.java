package io.github.cameltransform.internal.table;

import io.github.cameltransform.internal.support.ParquetScan;
import java.nio.file.Path;

/** A table's rows, typed and in order, in a Parquet file in a sandbox. */
public record FinishedRows(Contract contract, Path file, long rowCount) {
    public String select() {
        return "select * from " + ParquetScan.of(file);
    }
}
