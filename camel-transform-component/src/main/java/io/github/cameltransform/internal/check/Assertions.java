package io.github.cameltransform.internal.check;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.recipe.CheckDefinition;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Counts what breaks each check in the rows of one table, and says so. */
public final class Assertions {
    private static final int ROWS_SHOWN = 5;
    private static final int LONGEST_ROW_SHOWN = 400;

    private final List<Relation> relations;
    private final Subject subject;
    private final Sandbox sandbox;

    /**
     * The table that is checked.
     *
     * @param flag a name that no column has
     * @param asJson from a SELECT of some rows, one of each as a JSON object, in a fixed order
     * @param cure the sentence that ends an error
     */
    public record Subject(String name, int width, String flag, UnaryOperator<String> asJson, String cure) {}

    public record Rows(String select, long count) {}

    /** The relations are those that a check's subqueries may read, besides a database's tables. */
    public Assertions(List<Relation> relations, Subject subject, Sandbox sandbox) {
        this.relations = relations;
        this.subject = subject;
        this.sandbox = sandbox;
    }

    /** Binds the check without a row, and throws unless it gives one true or false. */
    public Check requireBoolean(Check check, String rows) {
        try {
            List<List<String>> columns = new Query()
                    .add("describe ")
                    .with(visible(rows))
                    .add(beside(check, check.predicate()))
                    .runIn(sandbox);
            String type = columns.get(columns.size() - 1).get(1);
            if (!type.equals("BOOLEAN") || columns.size() != 1 + (check.onWholeTable() ? 1 : subject.width())) {
                throw ErrorCode.TRANSFORM_PLAN_INVALID
                        .error("check " + check.text() + " gives " + type
                                + ", but must give one true or false. Write a comparison.")
                        .exception();
            }
            return check;
        } catch (DuckDbException e) {
            throw e.toError("check " + check.text()).exception();
        }
    }

    public Check.Result count(Check check, Rows rows) {
        try {
            Query query = new Query().with(visible(rows.select())).add("select count(*) from " + brokenRows(check));
            return new Check.Result(
                    check, Long.parseLong(query.runIn(sandbox).get(0).get(0)));
        } catch (DuckDbException e) {
            TransformError error = e.toError("check " + check.text());
            throw (e.isExhaustion() ? error : error.withStage(Stage.CHECK)).exception();
        }
    }

    /** Throws if a check that must hold is broken. */
    public void requireUnbroken(List<Check.Result> results, Rows rows) {
        List<Check.Result> broken = broken(results, CheckDefinition.OnFailure.FAIL);
        if (!broken.isEmpty()) {
            TransformError error = ErrorCode.TRANSFORM_CHECK_FAILED.error(broken.stream()
                            .map(result -> breach(result, rows) + examples(result.check(), rows))
                            .collect(joining("; "))
                    + ". " + subject.cure());
            Check first = broken.get(0).check();
            throw first.definition()
                    .column()
                    .or(first::column)
                    .map(error::withColumn)
                    .orElse(error)
                    .exception();
        }
    }

    /** A sentence for each broken check of that kind. */
    public static List<String> breaches(List<Check.Result> results, CheckDefinition.OnFailure kind, Rows rows) {
        return broken(results, kind).stream()
                .map(result -> breach(result, rows))
                .toList();
    }

    /** The table in a FROM clause, where the relations are {@link #visible}. */
    String table() {
        return identifier(ownName()) + " as " + identifier(subject.name());
    }

    List<Relation> visible(String rows) {
        return Stream.concat(relations.stream(), Stream.of(new Relation.Source(ownName(), rows)))
                .toList();
    }

    private static List<Check.Result> broken(List<Check.Result> results, CheckDefinition.OnFailure kind) {
        return results.stream()
                .filter(result ->
                        result.failures() > 0 && result.check().definition().onFailure() == kind)
                .toList();
    }

    private static String breach(Check.Result result, Rows rows) {
        return result.check().text()
                + result.check()
                        .definition()
                        .message()
                        .map(message -> " (" + message + ")")
                        .orElse("")
                + (result.check().onWholeTable()
                        ? " is broken: the table has " + Names.counted(rows.count(), "row")
                        : " is broken by " + Names.counted(result.failures(), "row"));
    }

    private String examples(Check check, Rows rows) {
        if (check.onWholeTable()) {
            return "";
        }
        return new Query()
                        .with(visible(rows.select()))
                        .add(subject.asJson().apply("from " + brokenRows(check)) + " limit " + ROWS_SHOWN)
                        .runIn(sandbox)
                        .stream()
                        .map(row -> row.get(0).length() > LONGEST_ROW_SHOWN
                                ? row.get(0).substring(0, LONGEST_ROW_SHOWN) + "…"
                                : row.get(0))
                        .collect(joining(", ", ", such as ", ""));
    }

    // Computed in a select list, where a window may stand.
    String brokenRows(Check check) {
        String flag = identifier(subject.flag());
        return "(" + beside(check, check.broken() + " as " + flag) + ") where " + flag;
    }

    /** A SELECT of the value, beside each row or beside the count of them. */
    private String beside(Check check, String value) {
        return "select " + (check.onWholeTable() ? "count(*) as row_count" : "*") + ", " + value + " from " + table();
    }

    /** The table's own name, unless a source or a step has it. */
    private String ownName() {
        return Names.unused(
                subject.name(), relations.stream().map(Relation::name).toList());
    }
}
