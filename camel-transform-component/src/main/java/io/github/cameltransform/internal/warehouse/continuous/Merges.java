package io.github.cameltransform.internal.warehouse.continuous;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.sandbox.KeyLookups;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.Quote;
import io.github.cameltransform.internal.warehouse.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Applies a keyed table's logged changes to its rows, within the caller's transaction. In a large table each scattered
 * key costs DuckDB a lookup, a version and a log entry of its own, which many keys together share. So changes wait there
 * until they are worth a merge, or until somebody reads the rows.
 */
record Merges(Registry registry, Sandbox session, long memoryBytes) {
    private static final long FEWEST_ROWS_TO_WAIT = 10_000;
    private static final long ROWS_PER_WAITING_CHANGE = 10;

    /** This bounds the time of one merge, and the next its memory. */
    private static final long MOST_WAITING_CHANGES = 100_000;

    private static final long MEMORY_PER_WAITING_BYTE = 64;

    /** What a cell takes in memory besides its own bytes. */
    private static final long BYTES_PER_CELL = 16;

    /** Gives those of the tables written since the earlier registry that have changes waiting afterwards. */
    List<LiveTable> mergeThoseDue(Registry before) {
        List<LiveTable> waiting = new ArrayList<>();
        for (LiveTable table : registry.unmerged()) {
            long earlier =
                    before.table(table.name().key()).map(LiveTable::position).orElse(0L);
            if (earlier < table.position()) {
                ifItMayWait(table, earlier).ifPresentOrElse(waiting::add, () -> merge(table));
            }
        }
        waiting.forEach(registry::put);
        return waiting;
    }

    void merge(LiveTable table) {
        if (table.unmerged() > 0) {
            prepareLookups(table, table.unmerged());
            session.update(table.merge());
            registry.put(table.merged());
        }
    }

    void prepareLookups(LiveTable table, long keys) {
        KeyLookups.prepare(keys, () -> rowsOf(table), session);
    }

    /**
     * The table with its new changes weighed. Whatever a merge might refuse has to be merged now, so that the write fails
     * and not a later read: a NULL key, or more keys when the indexes, which cannot spill, have half of the memory.
     */
    private Optional<LiveTable> ifItMayWait(LiveTable table, long weighedUpTo) {
        if (table.unmerged() >= room(table)) {
            return Optional.empty();
        }
        // A sort key measures a value of any type, even one that DuckDB cannot spell.
        List<String> found = session.query("""
                select sum(octet_length(create_sort_key("the.change", 'asc nulls last')) + %s), bool_or(%s),
                    (select memory_usage_bytes from duckdb_memory() where tag = 'ART_INDEX') from (%s) as "the.change"
                """.formatted(
                                BYTES_PER_CELL * table.columns().size(),
                                table.key().stream()
                                        .map(key -> Quote.identifier(key) + " is null")
                                        .collect(joining(" or ")),
                                table.changes(weighedUpTo, table.position())))
                .get(0);
        boolean safe = !Boolean.parseBoolean(found.get(1)) && Long.parseLong(found.get(2)) < memoryBytes / 2;
        return Optional.of(table.heavierBy(Long.parseLong(found.get(0))))
                .filter(weighed -> safe && weighed.unmergedBytes() < memoryBytes / MEMORY_PER_WAITING_BYTE);
    }

    private long room(LiveTable table) {
        // Each row took a change, so a young table need not be counted.
        long rows = table.position() < FEWEST_ROWS_TO_WAIT ? 0 : rowsOf(table);
        return rows < FEWEST_ROWS_TO_WAIT ? 0 : Math.min(MOST_WAITING_CHANGES, rows / ROWS_PER_WAITING_CHANGE);
    }

    private long rowsOf(LiveTable table) {
        return Tables.count(table.name().sql(), session);
    }
}
