package io.github.cameltransform.internal.format.spi;

/** For each column of a written table: its NULLs, and whether it holds dates and one of them is before the year 100. */
public final class ColumnCounts {
    public static final String EARLY_YEAR = "00";

    public final boolean[] temporal;
    public final long[] nulls;
    public final boolean[] early;

    public ColumnCounts(boolean[] temporal) {
        this.temporal = temporal;
        nulls = new long[temporal.length];
        early = new boolean[temporal.length];
    }
}
