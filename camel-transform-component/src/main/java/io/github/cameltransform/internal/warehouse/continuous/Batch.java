package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.rows.InputRows;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.source.FoundSources;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.warehouse.Landing;
import io.github.cameltransform.internal.warehouse.Tables;
import java.util.List;
import java.util.Optional;

/**
 * A message's data, ready for a session to read.
 *
 * @param parameter the value of the one in the SELECT, if it has one
 */
record Batch(String select, Optional<String> parameter, List<SqlType.Field> columns, long count) {

    /** Files are read as text, so that only the table's types decide what a cell means. */
    static Batch of(SourceData data, String table, RunOptions options, Sandbox session, Workspace workspace) {
        if (data.content() instanceof SourceData.RowContent content && !(content.rows() instanceof Table)) {
            workspace.enter(Stage.SOURCE);
            InputRows rows = InputRows.of(content.rows(), table, any -> true, workspace::checkpoint);
            String select = rows.columns().isEmpty() ? "" : InputRows.select(rows.columns());
            return new Batch(select, Optional.of(rows.json()), rows.columns(), rows.count());
        }
        SourceDefinition source = SourceDefinition.supplied(table, SourceDefinition.Binding.TEXT);
        String rows = "("
                + Landing.of(FoundSources.of(source, options.withSource(table, data), workspace), session, workspace)
                        .select()
                + ")";
        return new Batch(
                "from " + rows,
                Optional.empty(),
                Contract.Returned.fields(Tables.columns(rows, session)),
                Tables.count(rows, session));
    }

    long writeTo(LiveTable table, Ledger ledger) {
        if (count == 0 && columns.isEmpty()) {
            return 0;
        }
        List<SqlType.Field> wanted = table.fields();
        List<String> names = SqlType.Field.names(columns);
        List<String> unknown = names.stream()
                .filter(name -> SqlType.Field.find(wanted, name).isEmpty())
                .toList();
        if (names.isEmpty() || !unknown.isEmpty()) {
            throw ErrorCode.TRANSFORM_SOURCE_INVALID
                    .error("the data has " + (names.isEmpty() ? "no columns" : "the columns " + Names.list(unknown))
                            + ", and " + table.shown() + " has only " + Names.list(table.columnNames())
                            + ". Drop or rename them first, or set inputFormat if the data is not CSV.")
                    .withSource(table.shown())
                    .exception();
        }
        String values = columns.stream()
                .map(column -> value(
                        column,
                        SqlType.Field.find(wanted, column.name()).orElseThrow().type()))
                .collect(joining(", "));
        String staging = "insert into " + table.log() + " (" + LiveTable.list(names) + ", _position, _op) select "
                + values + ", " + table.position() + " + row_number() over (), 'upsert' from (" + select + ")";
        Sandbox session = ledger.session();
        return ledger.accept(
                table,
                parameter.isPresent() ? session.update(staging, parameter.get()) : session.update(staging),
                Ledger.Changes.UPSERTS);
    }

    // DuckDB would round 1.5 into an integer, and 1.239 into two decimals, without a word.
    private static String value(SqlType.Field column, SqlType to) {
        String value = identifier(column.name());
        boolean isText = column.type().equals(SqlType.VARCHAR);
        boolean exact = to.isInteger() || to instanceof SqlType.Decimal;
        if (exact && (isText || (column.type().isNumeric() && !column.type().isInteger()))) {
            int scale = to instanceof SqlType.Decimal decimal ? decimal.scale() : 0;
            String tooFine = isText || column.type() instanceof SqlType.Decimal
                    ? "if(regexp_matches(%1$s::varchar, '[eE]'), round(%1$s::double, %2$d) <> %1$s::double, regexp_matches(%1$s::varchar, '\\.\\d{%2$d}\\d*[1-9]'))"
                    : "round(%1$s::double, %2$d)::%3$s <> %1$s";
            return "case when " + tooFine.formatted(value, scale, column.type().sql()) + " then error("
                    + literal("column " + column.name() + " is " + to.sql() + ", which would round ") + " || " + value
                    + "::varchar) else "
                    + value + "::" + to.sql() + " end";
        }
        // It would also drop an offset, and a time of day.
        if (isText && to.equals(SqlType.TIMESTAMP)) {
            return value + "::timestamptz::timestamp";
        }
        if (to.equals(SqlType.DATE)
                && (isText || column.type().isLocalTimestamp() || column.type().isZonedTimestamp())) {
            return "case when %1$s::timestamptz <> %1$s::date then error(%2$s || %1$s::varchar) else %1$s::date end"
                    .formatted(value, literal("column " + column.name() + " is a DATE, which would lose the time of "));
        }
        return isText && to.isNested() ? value + "::json" : value;
    }
}
