package io.github.cameltransform.internal.warehouse.continuous;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.Quote;
import java.util.List;

/**
 * What a merge of a keyed table's new changes would need. Sizes are in bytes.
 *
 * @param usualKey the mean size among the changes or the table's first rows, whichever is more
 * @param loadedIndexes of the whole database
 */
record MergeCost(long changes, double usualKey, long loadedIndexes, boolean hasNullKey) {
    /** What a cell takes in memory besides its own bytes. */
    private static final long BYTES_PER_CELL = 16;

    /** The position and the operation. */
    private static final int OUR_COLUMNS = 2;

    private static final int ROWS_SAMPLED = 100;

    /** Of the changes after a position, of which there is at least one. */
    static MergeCost of(LoggedTable table, long after, Sandbox session) {
        String meanKey = "avg(" + sizeOf(table.key()) + ")";
        String ofRows = "select " + meanKey + " from (select " + LoggedTable.list(table.key()) + " from "
                + table.name().sql() + " limit " + ROWS_SAMPLED + ")";
        String nullKey = table.key().stream()
                .map(key -> Quote.identifier(key) + " is null")
                .collect(joining(" or "));
        List<String> found = session.query("""
                select sum(%s), greatest(%s, (%s)), (select memory_usage_bytes from duckdb_memory() where tag = 'ART_INDEX'), bool_or(%s)
                from (%s)
                """.formatted(
                                sizeOf(table.columnNames()) + " + "
                                        + BYTES_PER_CELL * (table.columns().size() + OUR_COLUMNS),
                                meanKey,
                                ofRows,
                                nullKey,
                                table.changes(after, table.position())))
                .get(0);
        return new MergeCost(
                Long.parseLong(found.get(0)),
                Double.parseDouble(found.get(1)),
                Long.parseLong(found.get(2)),
                Boolean.parseBoolean(found.get(3)));
    }

    // A sort key measures a value of any type, even one that DuckDB cannot spell.
    private static String sizeOf(List<String> columns) {
        return columns.stream()
                .map(column -> Quote.identifier(column) + ", 'asc nulls last'")
                .collect(joining(", ", "octet_length(create_sort_key(", "))"));
    }
}
