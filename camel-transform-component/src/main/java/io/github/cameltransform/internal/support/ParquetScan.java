package io.github.cameltransform.internal.support;

import java.nio.file.Path;
import java.util.List;

/** The one way in which SQL that we write reads Parquet. */
public final class ParquetScan {
    private ParquetScan() {}

    public static String of(Path file) {
        return of(List.of(file));
    }

    /**
     * Left to itself, DuckDB makes a column of a folder named {@code id=7}, and skips row groups by statistics that
     * leave NaN out.
     */
    public static String of(List<Path> files) {
        return "read_parquet(" + Quote.list(files.stream().map(Path::toString).toList())
                + ", hive_partitioning = false, can_have_nan = true)";
    }
}
