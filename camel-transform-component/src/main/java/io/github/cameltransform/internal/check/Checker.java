package io.github.cameltransform.internal.check;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.recipe.CheckDefinition;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.FinishedRows;
import io.github.cameltransform.internal.table.TableSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Evaluates checks in one sandbox. Those that reject go first; the others see the rows that are left. */
public final class Checker {
    private static final int ROWS_SHOWN = 5;
    private static final int LONGEST_ROW_SHOWN = 400;

    private final List<Check> checks;
    private final List<Relation> relations;
    private final Contract contract;
    private final Sandbox sandbox;
    private final String flag;

    /** The rows that stay, those that were rejected if any check can reject, and how each check fared. */
    public record Outcome(
            FinishedRows kept, Optional<FinishedRows> rejected, List<Check.Result> results, List<String> warnings) {}

    /** The relations are the sources and steps, which a check's subqueries may read. */
    public Checker(List<Check> checks, List<Relation> relations, Contract contract, Sandbox sandbox) {
        this.checks = checks;
        this.relations = relations;
        this.contract = contract;
        this.sandbox = sandbox;
        this.flag = contract.failedCheckColumn();
    }

    /** Binds each check whose relations are there, without a row. */
    public void bind(Problems problems) {
        Set<String> available = Names.keys(
                visible(contract.standIn()).stream().map(Relation::name).toList());
        for (Check check : checks) {
            if (available.containsAll(check.reads())) {
                problems.attempt(() -> requireBoolean(check));
            }
        }
    }

    /** Throws if a check that must hold is broken. */
    public Outcome apply(FinishedRows all) {
        List<Check.Result> results = new ArrayList<>(count(Check::rejects, all));
        long rejectedCount = 0;
        FinishedRows kept = all;
        Optional<FinishedRows> rejected = Optional.empty();
        if (!results.isEmpty()) {
            rejected = Optional.of(write(contract.ofRejects(), "* from " + judged() + " is not null", all, "rejected"));
            rejectedCount = rejected.get().rowCount();
            kept = rejectedCount == 0
                    ? all
                    : write(
                            contract,
                            "* exclude (" + identifier(flag) + ") from " + judged() + " is null",
                            all,
                            "kept");
        }
        results.addAll(count(check -> !check.rejects(), kept));
        results.sort(Comparator.comparingInt(result -> checks.indexOf(result.check())));
        requireUnbroken(results, kept);
        return new Outcome(kept, rejected, results, warnings(results, rejectedCount, kept));
    }

    private Check requireBoolean(Check check) {
        try {
            List<List<String>> columns = new Query()
                    .add("describe ")
                    .with(visible(contract.standIn()))
                    .add("select *, " + check.predicate() + " from " + subject(check))
                    .runIn(sandbox);
            String type = columns.get(columns.size() - 1).get(1);
            if (!type.equals("BOOLEAN")
                    || columns.size()
                            != 1 + (check.onRowCount() ? 1 : contract.columns().size())) {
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

    private List<Check.Result> count(Predicate<Check> which, FinishedRows rows) {
        return checks.stream()
                .filter(which)
                .map(check -> {
                    try {
                        return new Check.Result(
                                check,
                                Long.parseLong(new Query()
                                        .with(visible(rows.select()))
                                        .add("select count(*) from " + brokenRows(check))
                                        .runIn(sandbox)
                                        .get(0)
                                        .get(0)));
                    } catch (DuckDbException e) {
                        TransformError error = e.toError("check " + check.text());
                        throw (e.isExhaustion() ? error : error.withStage(Stage.CHECK)).exception();
                    }
                })
                .toList();
    }

    private FinishedRows write(Contract shape, String selection, FinishedRows from, String name) {
        Path file = sandbox.file(name);
        Query query =
                new TableSql(shape).sorted(visible(from.select()), "select " + selection, TableFormat.PARQUET, file);
        return new FinishedRows(
                shape, file, Long.parseLong(query.runIn(sandbox).get(0).get(0)));
    }

    private void requireUnbroken(List<Check.Result> results, FinishedRows rows) {
        List<Check.Result> broken = broken(results, CheckDefinition.OnFailure.FAIL);
        if (!broken.isEmpty()) {
            TransformError error = ErrorCode.TRANSFORM_CHECK_FAILED.error(broken.stream()
                            .map(result -> breach(result, rows) + examples(result.check(), rows))
                            .collect(joining("; "))
                    + ". Mend the data, or give a check on_failure: reject or warn.");
            throw broken.get(0)
                    .check()
                    .column()
                    .map(error::withColumn)
                    .orElse(error)
                    .exception();
        }
    }

    private static List<String> warnings(List<Check.Result> results, long rejectedCount, FinishedRows rows) {
        List<String> warnings = new ArrayList<>(broken(results, CheckDefinition.OnFailure.WARN).stream()
                .map(result -> breach(result, rows))
                .toList());
        if (rejectedCount > 0) {
            warnings.add(rows(rejectedCount) + " rejected: "
                    + broken(results, CheckDefinition.OnFailure.REJECT).stream()
                            .map(result -> breach(result, rows))
                            .collect(joining("; ")));
        }
        return warnings;
    }

    private static List<Check.Result> broken(List<Check.Result> results, CheckDefinition.OnFailure onFailure) {
        return results.stream()
                .filter(result ->
                        result.failures() > 0 && result.check().definition().onFailure() == onFailure)
                .toList();
    }

    private static String breach(Check.Result result, FinishedRows rows) {
        return result.check().text()
                + (result.check().onRowCount()
                        ? " is broken: the table has " + rows(rows.rowCount())
                        : " is broken by " + rows(result.failures()));
    }

    private static String rows(long count) {
        return count + (count == 1 ? " row" : " rows");
    }

    private String examples(Check check, FinishedRows rows) {
        if (check.onRowCount()) {
            return "";
        }
        return new TableSql(contract)
                .firstAsJson(visible(rows.select()), "from " + brokenRows(check), ROWS_SHOWN).runIn(sandbox).stream()
                        .map(row -> row.get(0).length() > LONGEST_ROW_SHOWN
                                ? row.get(0).substring(0, LONGEST_ROW_SHOWN) + "…"
                                : row.get(0))
                        .collect(joining(", ", ", such as ", ""));
    }

    // Computed in a select list, where a window may stand.
    private String brokenRows(Check check) {
        String broken = check.onRowCount() ? "broken" : identifier(flag);
        return "(select *, " + check.broken() + " as " + broken + " from " + subject(check) + ") where " + broken;
    }

    /** The rows with the first rejecting check that each breaks, up to the test of that column. */
    private String judged() {
        String first = checks.stream()
                .filter(Check::rejects)
                .map(check -> "when " + check.broken() + " then " + literal(check.text()))
                .collect(joining(" ", "case ", " end"));
        return "(select *, " + first + " as " + identifier(flag) + " from " + table() + ") where " + identifier(flag);
    }

    private String subject(Check check) {
        return check.onRowCount() ? "(select count(*) as row_count from " + table() + ")" : table();
    }

    private String table() {
        return identifier(ownName()) + " as " + identifier(contract.table().name());
    }

    /** The table's own name, unless a source or a step has it. */
    private String ownName() {
        return Names.unused(
                contract.table().name(), relations.stream().map(Relation::name).toList());
    }

    private List<Relation> visible(String rows) {
        return Stream.concat(relations.stream(), Stream.of(new Relation.Source(ownName(), rows)))
                .toList();
    }
}
