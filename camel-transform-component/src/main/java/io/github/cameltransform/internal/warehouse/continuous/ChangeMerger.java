package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.internal.sandbox.KeyLookups;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.warehouse.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Applies a keyed table's logged changes to its rows, within the caller's transaction. In a large table each scattered
 * key costs DuckDB a lookup, a version and a log entry of its own, which many keys together share. So changes wait there
 * until they are worth a merge, or until somebody reads the rows.
 */
record ChangeMerger(Registry registry, Sandbox session, long memoryBytes, Function<LoggedTable, String> statement) {
    private static final long FEWEST_ROWS_TO_WAIT = 10_000;
    private static final long ROWS_PER_WAITING_CHANGE = 10;

    /** This bounds the time of one merge, and the next its memory. */
    private static final long MOST_WAITING_CHANGES = 100_000;

    private static final long MEMORY_PER_WAITING_BYTE = 64;

    /** An index takes about this much for a row, and the next for each byte of its key. Dense or similar keys take less. */
    private static final double INDEX_BYTES_PER_ROW = 28;

    private static final double INDEX_BYTES_PER_KEY_BYTE = 1.75;

    /** Gives those of the tables written since the earlier registry that have changes waiting afterwards. */
    List<LoggedTable> mergeThoseDue(Registry before) {
        List<LoggedTable> waiting = new ArrayList<>();
        for (LoggedTable table : registry.unmerged()) {
            long earlier =
                    before.table(table.name().key()).map(LoggedTable::position).orElse(0L);
            if (earlier < table.position()) {
                ifItMayWait(table, earlier).ifPresentOrElse(waiting::add, () -> merge(table));
            }
        }
        waiting.forEach(registry::put);
        return waiting;
    }

    void merge(LoggedTable table) {
        prepareLookups(table, table.unmerged());
        session.update(statement.apply(table));
        registry.put(table.merged());
    }

    void prepareLookups(LoggedTable table, long keys) {
        KeyLookups.prepare(keys, () -> rowsOf(table), session);
    }

    /**
     * The table with the size of its new changes added. Whatever a merge might refuse has to be merged now, so that the write fails
     * and not a later read: a NULL key, or more keys when the indexes, which cannot spill, have half of the memory.
     */
    private Optional<LoggedTable> ifItMayWait(LoggedTable table, long measuredUpTo) {
        // Each row took a change, so a young table need not be counted.
        long rows = table.position() < FEWEST_ROWS_TO_WAIT ? 0 : rowsOf(table);
        if (rows < FEWEST_ROWS_TO_WAIT
                || table.unmerged() >= Math.min(MOST_WAITING_CHANGES, rows / ROWS_PER_WAITING_CHANGE)) {
            return Optional.empty();
        }
        MergeCost cost = MergeCost.of(table, measuredUpTo, session);
        // DuckDB loads an index only as it is used, so what it has loaded says little after a restart.
        double wholeIndex = rows * (INDEX_BYTES_PER_ROW + INDEX_BYTES_PER_KEY_BYTE * cost.usualKey());
        boolean safe = !cost.hasNullKey() && Math.max((long) wholeIndex, cost.loadedIndexes()) < memoryBytes / 2;
        return Optional.of(table.plusUnmergedBytes(cost.changes()))
                .filter(measured -> safe && measured.unmergedBytes() < memoryBytes / MEMORY_PER_WAITING_BYTE);
    }

    private long rowsOf(LoggedTable table) {
        return Tables.count(table.name().sql(), session);
    }
}
