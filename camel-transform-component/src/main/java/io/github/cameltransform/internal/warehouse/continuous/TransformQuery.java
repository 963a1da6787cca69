package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.sql.Query;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The statement that runs a transform's body over some changes of its source, and puts what comes of each in its target's log. */
record TransformQuery(Transform.Definition definition, TransformBody body, LoggedTable source, LoggedTable target) {
    private static final String CHANGES = "\"the.changes\"";
    private static final String OUT = "\"the.out\"";
    private static final String EVENTS = "\"the.events\"";
    private static final String PREVIOUS_OP = "\"the.previous\"";

    Query adding(String changes) {
        return intoLog("", "(" + changes + ")")
                .add(numbering() + "), 'upsert' from ")
                .add(body.numbered());
    }

    Query addingAndRetracting(String changes) {
        String upserts = "select " + columns() + ", " + TransformBody.FROM_POSITION + ", 'upsert' as _op from " + OUT;
        return intoLog(CHANGES + " as (" + changes + "), ", CHANGES)
                .add(", " + OUT + " as ")
                .add(body.numbered())
                .add(numbering() + ", _op), _op from (" + withRetractions(upserts) + ")");
    }

    // The OFFSET keeps the body's filter off rows that are not among these changes.
    private Query intoLog(String firstCte, String changes) {
        return new Query()
                .add("insert into " + target.log() + " (" + columns() + ", _position, _op) with " + firstCte
                        + identifier(source.name().name()) + " as (select " + source.columnList() + ", _position from "
                        + changes + " where _op = 'upsert' offset 0)");
    }

    private String numbering() {
        return " select " + columns() + ", " + target.position() + " + row_number() over (order by "
                + TransformBody.FROM_POSITION;
    }

    private String columns() {
        return LoggedTable.list(definition.columns());
    }

    /**
     * A source row's earlier result goes when a change gives none, or one of another key. That result is among these
     * changes, or else in the target.
     */
    private String withRetractions(String upserts) {
        List<String> passed = keys(origin -> !origin.isEmpty());
        String withoutResult = "select "
                + each(
                        passed,
                        ", ",
                        key -> identifier(
                                        definition.keyOrigins().get(target.key().indexOf(key))) + " as "
                                + identifier(key))
                + ", _position as " + TransformBody.FROM_POSITION + ", 'delete' as _op from " + CHANGES
                + " where _position not in (select "
                + TransformBody.FROM_POSITION + " from " + OUT + ")";
        UnaryOperator<String> previous = key -> identifier("the.previous " + key);
        String events = "select *, lag(_op) over w as " + PREVIOUS_OP + ", "
                + each(target.key(), ", ", key -> "lag(" + identifier(key) + ") over w as " + previous.apply(key))
                + " from (" + upserts + " union all by name " + withoutResult + ") window w as (partition by "
                + LoggedTable.list(passed)
                + " order by " + TransformBody.FROM_POSITION + ")";
        String inTarget = EVENTS + " as c join (" + target.keyHistory() + ") as t on "
                + each(passed, " and ", key -> "t." + identifier(key) + " = c." + identifier(key));
        return "with " + EVENTS + " as (" + events + ") select * from " + EVENTS + " where _op = 'upsert'"
                + deletes(EVENTS + " as c", "= 'upsert'", previous)
                + deletes(inTarget, "is null", key -> "t." + identifier(key))
                + " group by all having arg_max(t._op, t._position) = 'upsert'";
    }

    private String deletes(String from, String previousOp, UnaryOperator<String> earlier) {
        return " union all by name select "
                + each(target.key(), ", ", key -> earlier.apply(key) + " as " + identifier(key)) + ", "
                + TransformBody.FROM_POSITION + ", 'delete' as _op from " + from + " where " + PREVIOUS_OP + " "
                + previousOp
                + " and (c._op = 'delete'"
                + each(keys(String::isEmpty), "", key -> " or c." + identifier(key) + " <> " + earlier.apply(key))
                + ")";
    }

    /** The columns of the target's key, by the one of the source's that each is. */
    private List<String> keys(Predicate<String> origin) {
        return IntStream.range(0, target.key().size())
                .filter(i -> origin.test(definition.keyOrigins().get(i)))
                .mapToObj(target.key()::get)
                .toList();
    }

    private static String each(List<String> columns, String separator, UnaryOperator<String> sql) {
        return columns.stream().map(sql).collect(joining(separator));
    }
}
