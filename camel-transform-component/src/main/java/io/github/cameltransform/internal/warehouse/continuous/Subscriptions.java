package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.internal.rows.OutputRows;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.warehouse.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives subscribers their changes, and moves their positions. */
record Subscriptions(ChangeLog changeLog) {

    /** Rows, with the subscriber as it was before them and as it will be once they are acknowledged. */
    record Delivery(List<Map<String, @Nullable Object>> rows, Subscriber before, Subscriber after) {}

    Optional<Delivery> next(LoggedTable table, String name, int maxRows, Snippet subject) {
        Optional<Subscriber> known =
                changeLog.registry().subscriber(table.name().key(), name);
        Subscriber subscriber = known.orElseGet(() -> {
            changeLog.merge(table.name());
            return changeLog.commit(() -> register(table, name));
        });
        long left = subscriber.copiedLeft();
        long count = Math.min(maxRows, left > 0 ? left : table.position() - subscriber.position());
        if (count == 0) {
            return Optional.empty();
        }
        String changes = left > 0
                ? "select * from " + subscriber.copy() + " where _position >= " + -left + " and _position < "
                        + (count - left)
                : table.changes(subscriber.position(), subscriber.position() + count);
        List<SqlType.Field> columns = new ArrayList<>(table.fields());
        columns.add(new SqlType.Field(LoggedTable.OP, SqlType.VARCHAR));
        OutputRows output = new OutputRows(columns, subject);
        String query = "select " + output.selectList() + " from (select " + table.columnList() + ", _op from ("
                + changes + ") order by _position)";
        List<Map<String, @Nullable Object>> rows = changeLog.session().queryWithNulls(query).stream()
                .map(output::readAnyway)
                .collect(Collectors.toCollection(ArrayList::new));
        return Optional.of(new Delivery(rows, subscriber, subscriber.after(count)));
    }

    /** Does nothing if the subscriber has moved on meanwhile, or has been dropped. */
    boolean acknowledge(Delivery delivery) {
        Subscriber after = delivery.after();
        return changeLog.registry().subscriber(after.table(), after.name()).equals(Optional.of(delivery.before()))
                && changeLog.commit(() -> {
                    if (delivery.before().copiedLeft() > 0 && after.copiedLeft() == 0) {
                        changeLog.session().update("drop table " + after.copy());
                    }
                    changeLog.registry().put(after);
                    return true;
                });
    }

    // A copy, because the table moves on while its rows are being delivered.
    private Subscriber register(LoggedTable table, String name) {
        Sandbox session = changeLog.session();
        long rows = Tables.count(table.name().sql(), session);
        Subscriber subscriber = new Subscriber(
                name, table.name().key(), ThreadLocalRandom.current().nextLong(), table.position(), rows);
        if (rows > 0) {
            session.update("create table " + subscriber.copy() + " as select *, row_number() over ("
                    + (table.isKeyed() ? "order by " + LoggedTable.list(table.key()) : "") + ") - " + (rows + 1)
                    + " as _position, 'upsert' as _op from "
                    + table.name().sql());
        }
        changeLog.registry().put(subscriber);
        return subscriber;
    }
}
