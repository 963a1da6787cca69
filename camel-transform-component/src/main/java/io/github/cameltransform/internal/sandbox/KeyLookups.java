package io.github.cameltransform.internal.sandbox;

import java.util.function.LongSupplier;

/** Has DuckDB find a batch's keys through a table's index where that is cheaper than a scan. By itself it scans past fifty. */
public final class KeyLookups {
    /** Finding one key costs about as much as scanning this many. */
    private static final int ROWS_PER_LOOKUP = 200;

    private static final int ALWAYS_LOOKED_UP = 50;
    private static final String MOST_LOOKED_UP = "dynamic_or_filter_threshold";

    /** For a database, before it is locked. The one setting that stays open decides only how a join is run. */
    static final String SETTINGS = "set global index_scan_percentage = " + 1.0 / ROWS_PER_LOOKUP
            + "; set global allowed_configs = ['" + MOST_LOOKED_UP + "']";

    private KeyLookups() {}

    /** For the session's next statements, which join a table of so many rows to about this many keys. */
    public static void prepare(long keys, LongSupplier rows, Sandbox session) {
        if (keys > ALWAYS_LOOKED_UP) {
            session.define("set session " + MOST_LOOKED_UP + " = "
                    + Math.max(ALWAYS_LOOKED_UP, rows.getAsLong() / ROWS_PER_LOOKUP));
        }
    }
}
