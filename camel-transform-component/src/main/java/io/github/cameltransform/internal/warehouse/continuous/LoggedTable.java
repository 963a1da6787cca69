package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Quote;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.warehouse.StoreFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table that takes writes. Its log has the same columns, and holds each change that its rows or some reader have yet to see.
 *
 * @param position the number of changes that it has had
 * @param unmerged how many of the last of those are in the log alone, and not yet in the rows of a keyed table
 * @param unmergedBytes about their size in memory
 */
record LoggedTable(
        TableName name,
        List<Contract.Returned> columns,
        List<String> key,
        long position,
        long unmerged,
        long unmergedBytes)
        implements Registry.Entry {
    static final String POSITION = "_position";
    static final String OP = "_op";

    boolean isKeyed() {
        return !key.isEmpty();
    }

    /** With more changes in its log. */
    LoggedTable after(long changes) {
        return new LoggedTable(
                name, columns, key, position + changes, isKeyed() ? unmerged + changes : 0, unmergedBytes);
    }

    LoggedTable plusUnmergedBytes(long bytes) {
        return new LoggedTable(name, columns, key, position, unmerged, unmergedBytes + bytes);
    }

    LoggedTable merged() {
        return new LoggedTable(name, columns, key, position, 0, 0);
    }

    /** As a statement would name it. */
    String shown() {
        return Names.key(name.schema()).equals(TableName.DEFAULT_SCHEMA) ? name.name() : name.toString();
    }

    String log() {
        return StoreFormat.SCHEMA + "." + identifier("log " + name.key().replace('.', ':'));
    }

    List<String> columnNames() {
        return columns.stream().map(Contract.Returned::name).toList();
    }

    List<SqlType.Field> fields() {
        return Contract.Returned.fields(columns);
    }

    String columnList() {
        return list(columnNames());
    }

    /** For a CREATE TABLE. */
    String definitions(Function<String, String> constraint) {
        return columns.stream()
                .map(column -> identifier(column.name()) + " " + column.engineType() + constraint.apply(column.name()))
                .collect(joining(", "));
    }

    /** A SELECT of the changes after one position, up to another. */
    String changes(long after, long upTo) {
        return "select * from " + log() + " where " + POSITION + " > " + after + " and " + POSITION + " <= " + upTo;
    }

    /** The statement that appends the next changes in the log to the rows. A scan keeps the order in which they were logged. */
    String append(long count) {
        return "insert into " + name.sql() + " select " + columnList() + " from (" + changes(position, position + count)
                + ")";
    }

    /** A SELECT of keys, positions and operations. A key is in the table if the last of its operations is an upsert. */
    String keyHistory() {
        return "select " + list(key) + ", 0 as _position, 'upsert' as _op from " + name.sql() + " union all select "
                + list(key) + ", _position, _op from (" + changes(position - unmerged, position) + ")";
    }

    /** The statement that applies the unmerged changes to the rows where they lie. */
    String mergeInPlace() {
        List<String> values = quotedValues();
        return matchingLatestChanges() + " when matched and c._op = 'delete' then delete"
                + (values.isEmpty()
                        ? ""
                        : values.stream()
                                .map(column -> column + " = c." + column)
                                .collect(joining(", ", " when matched then update set ", "")))
                + " when not matched and c._op = 'upsert' then insert values ("
                + columnNames().stream()
                        .map(column -> "c." + identifier(column))
                        .collect(joining(", ")) + ")";
    }

    /** Statements with the same result. They are slower, but need no memory for the values that they replace. */
    String mergeAsNewRows() {
        return matchingLatestChanges() + " when matched then delete; insert into " + name.sql() + " select "
                + columnList() + " from (" + latestChanges() + ") where _op = 'upsert'";
    }

    private String matchingLatestChanges() {
        return "merge into " + name.sql() + " as t using (" + latestChanges() + ") as c on "
                + key.stream()
                        .map(Quote::identifier)
                        .map(column -> "t." + column + " = c." + column)
                        .collect(joining(" and "));
    }

    private String latestChanges() {
        String latest = Stream.concat(quotedValues().stream(), Stream.of(OP))
                .map(column -> ", arg_max_null(" + column + ", " + POSITION + ") as " + column)
                .collect(joining());
        return "select " + list(key) + latest + " from (" + changes(position - unmerged, position) + ") group by "
                + list(key);
    }

    private List<String> quotedValues() {
        return columnNames().stream()
                .filter(column -> !Names.keys(key).contains(Names.key(column)))
                .map(Quote::identifier)
                .toList();
    }

    static String list(List<String> names) {
        return names.stream().map(Quote::identifier).collect(joining(", "));
    }
}
