package io.github.cameltransform.camel;

import io.github.cameltransform.api.RunRecord;
import io.github.cameltransform.api.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Counts the tables that runs have given, by name and outcome. */
final class TableCounts {
    /** Recipes in bodies can bring any number of names, and each is a series for as long as the process lives. */
    static final int MOST_NAMES = 200;

    static final String OTHER_NAMES = "(other)";

    private final Set<String> names = new HashSet<>();
    private final Map<Kind, Total> totals = new HashMap<>();

    record Kind(String table, String outcome) {}

    record Total(long count, long rejected, long problems) {
        static Total of(Table table) {
            return new Total(1, Replies.rowsOf(table.rejects()), Replies.rowsOf(table.problems()));
        }

        Total plus(Total other) {
            return new Total(count + other.count, rejected + other.rejected, problems + other.problems);
        }
    }

    /** Gives what it was counted under. */
    synchronized Kind add(Table table) {
        if (names.size() < MOST_NAMES) {
            names.add(table.name());
        }
        RunRecord record = table.runRecord();
        Kind kind = new Kind(
                names.contains(table.name()) ? table.name() : OTHER_NAMES,
                record.stale() ? "stale" : record.changed() ? "changed" : "unchanged");
        totals.merge(kind, Total.of(table), Total::plus);
        return kind;
    }

    synchronized Map<Kind, Total> totals() {
        return Map.copyOf(totals);
    }
}
