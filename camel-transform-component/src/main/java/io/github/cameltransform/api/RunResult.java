package io.github.cameltransform.api;

import java.util.List;
import java.util.Optional;

/**
 * All the tables of one run. Like a {@link Table} it needs no closing. Not for implementing: later releases may add methods.
 */
public interface RunResult {
    /** In the recipe's order. */
    List<String> tableNames();

    /**
     * One table, whole. The bytes of a partitioned one are put together when they are first asked for.
     *
     * @throws IllegalArgumentException if the recipe has no such table
     */
    Table table(String name);

    /** A table for each one that has no partitions, and for each partition of the others. */
    List<Table> tables();

    /** The table of a recipe that has one {@code table} without partitions. */
    Optional<Table> single();
}
