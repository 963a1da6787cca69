package io.github.cameltransform.camel;

import io.github.cameltransform.api.Table;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Message;

/** Counts and times exchanges by operation and outcome. The outcome of a typed failure is its code. */
final class Outcomes {
    static final String COMPLETED = "completed";
    static final String UNTYPED_FAILURE = "exception";

    private final Map<Kind, Total> totals = new ConcurrentHashMap<>();
    private final TableCounts tables = new TableCounts();
    private volatile Listener listener = Listener.NONE;

    record Kind(String operation, String outcome) {}

    record Total(long count, long nanos, long longestNanos) {
        Total plus(Total other) {
            return new Total(count + other.count, nanos + other.nanos, Math.max(longestNanos, other.longestNanos));
        }
    }

    interface Listener extends AutoCloseable {
        Listener NONE = (kind, nanos) -> {};

        void record(Kind kind, long nanos);

        default void record(TableCounts.Kind kind, TableCounts.Total more) {}

        /** The engine has been used, so continuous transforms may have come or gone. */
        default void refresh() {}

        @Override
        default void close() {}
    }

    static String ofSuccess(Message reply) {
        if (reply.getHeader(TransformHeaders.CHANGED) instanceof Boolean changed) {
            return changed ? "changed" : "unchanged";
        }
        return COMPLETED;
    }

    void record(String operation, String outcome, long nanos) {
        Kind kind = new Kind(operation, outcome);
        totals.merge(kind, new Total(1, nanos, nanos), Total::plus);
        listener.record(kind, nanos);
        listener.refresh();
    }

    void record(Table table) {
        listener.record(tables.add(table), TableCounts.Total.of(table));
    }

    Map<TableCounts.Kind, TableCounts.Total> tableTotals() {
        return tables.totals();
    }

    /** A poll is no exchange, but it may be what opens a database. */
    void polled() {
        listener.refresh();
    }

    Map<Kind, Total> totals() {
        return Map.copyOf(totals);
    }

    /** Closes the listener that it had. */
    void reportTo(Listener next) {
        listener.close();
        listener = next;
    }
}
