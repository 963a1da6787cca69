package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.internal.sandbox.KeyLookups;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.warehouse.Tables;

/**
 * Applies a keyed table's logged changes to its rows, within the caller's transaction. In a large table each scattered
 * key costs DuckDB a lookup, a version and a log entry of its own, which many keys together share. So changes wait there
 * until they are worth a merge, or until somebody reads the rows.
 */
record Merges(Registry registry, Sandbox session) {
    private static final long FEWEST_ROWS_TO_WAIT = 10_000;
    private static final long ROWS_PER_WAITING_CHANGE = 10;

    // These two bound the time and the memory of one merge.
    private static final long MOST_WAITING_CHANGES = 100_000;
    private static final long MOST_WAITING_BYTES = 16L << 20;

    void all() {
        registry.unmerged().forEach(this::into);
    }

    /** Of the tables that have been written since the earlier registry. */
    void thoseDue(Registry before) {
        for (LiveTable table : registry.unmerged()) {
            long earlier =
                    before.table(table.name().key()).map(LiveTable::position).orElse(0L);
            if (earlier < table.position()) {
                mergeOrWait(table, earlier);
            }
        }
    }

    void into(LiveTable table) {
        if (table.unmerged() > 0) {
            prepareLookups(table, table.unmerged());
            session.update(table.merge());
            registry.put(table.merged());
        }
    }

    void prepareLookups(LiveTable table, long keys) {
        KeyLookups.prepare(keys, () -> rowsOf(table), session);
    }

    private void mergeOrWait(LiveTable table, long weighedUpTo) {
        if (table.unmerged() < room(table)) {
            LiveTable weighed = table.heavierBy(bytesAfter(weighedUpTo, table));
            if (weighed.unmergedBytes() < MOST_WAITING_BYTES) {
                registry.put(weighed);
                return;
            }
        }
        into(table);
    }

    private long room(LiveTable table) {
        // Each row took a change, so a young table need not be counted.
        long rows = table.position() < FEWEST_ROWS_TO_WAIT ? 0 : rowsOf(table);
        return rows < FEWEST_ROWS_TO_WAIT ? 0 : Math.min(MOST_WAITING_CHANGES, rows / ROWS_PER_WAITING_CHANGE);
    }

    private long rowsOf(LiveTable table) {
        return Tables.count(table.name().sql(), session);
    }

    private long bytesAfter(long position, LiveTable table) {
        return Long.parseLong(session.query("select sum(strlen(\"the.change\"::varchar)) from ("
                        + table.changes(position, table.position()) + ") as \"the.change\"")
                .get(0)
                .get(0));
    }
}
