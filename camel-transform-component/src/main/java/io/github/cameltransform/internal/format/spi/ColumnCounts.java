package io.github.cameltransform.internal.format.spi;

import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.ColumnType;
import java.util.List;

/** For each column of a written table: its NULLs, and whether it holds dates and one of them is before the year 100. */
public final class ColumnCounts {
    public static final String EARLY_YEAR = "00";

    public final boolean[] temporal;
    public final long[] nulls;
    public final boolean[] early;

    public ColumnCounts(List<? extends Column> columns) {
        temporal = new boolean[columns.size()];
        nulls = new long[columns.size()];
        early = new boolean[columns.size()];
        for (int i = 0; i < temporal.length; i++) {
            ColumnType type = columns.get(i).type();
            temporal[i] = type == ColumnType.DATE || type == ColumnType.TIMESTAMP;
        }
    }
}
