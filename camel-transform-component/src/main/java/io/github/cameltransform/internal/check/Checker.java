package io.github.cameltransform.internal.check;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.recipe.CheckDefinition;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.support.Quote;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.DeclaredColumn;
import io.github.cameltransform.internal.table.FinishedRows;
import io.github.cameltransform.internal.table.Role;
import io.github.cameltransform.internal.table.TableSql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Evaluates one table's checks in a sandbox. Those that reject go first; the others see the rows that are left. */
public final class Checker {
    private final List<Check> checks;
    private final Contract contract;
    private final Sandbox sandbox;
    private final Assertions assertions;
    private final String flag;

    /**
     * What the rejecting checks made of the rows.
     *
     * @param problems a SELECT for each check that rejected a row, with the columns of a problems table
     * @param relations those that the SELECTs read
     */
    public record Rejection(
            FinishedRows kept,
            FinishedRows rejected,
            List<Check.Result> results,
            List<String> warnings,
            List<String> problems,
            List<Relation> relations) {}

    public record Verdict(List<Check.Result> results, List<String> warnings) {}

    /** The relations are the sources, the steps and the other tables, which a check's subqueries may read. */
    public Checker(List<Check> checks, List<Relation> relations, Contract contract, Sandbox sandbox) {
        this.checks = checks;
        this.contract = contract;
        this.sandbox = sandbox;
        this.flag = identifier(contract.failedCheckColumn());
        this.assertions = new Assertions(
                relations,
                new Assertions.Subject(
                        contract.table().name(),
                        contract.columns().size(),
                        contract.failedCheckColumn(),
                        new TableSql(contract)::asJson,
                        "Mend the data, or give a check on_failure: reject or warn."),
                sandbox);
    }

    /** Binds each check whose relations are there, without a row. */
    public void bind(Problems problems) {
        Set<String> available = Names.keys(assertions.visible(contract.standIn()).stream()
                .map(Relation::name)
                .toList());
        for (Check check : checks) {
            if (available.containsAll(check.reads())) {
                problems.attempt(() -> assertions.requireBoolean(check, contract.standIn()));
            }
        }
    }

    /** The rows have the origin's columns too, if there is one. Those that stay have only the table's. */
    public Rejection reject(FinishedRows all, Optional<RowOrigin> origin) {
        Assertions.Rows rows = new Assertions.Rows(all.select(), all.rowCount());
        List<Check.Result> results = count(Check::rejects, rows);
        String own = "select " + contract.selectList();
        FinishedRows rejected = write(
                Role.REJECTS.contractOf(contract),
                own + ", " + flag + " from " + judged() + " is not null",
                all,
                "-rejected");
        FinishedRows kept = rejected.rowCount() == 0 && origin.isEmpty()
                ? all
                : write(contract, own + " from " + judged() + " is null", all, "-kept");
        List<String> warnings = rejected.rowCount() == 0
                ? List.of()
                : List.of(Names.counted(rejected.rowCount(), "row") + " rejected: "
                        + String.join(
                                "; ",
                                Assertions.breaches(
                                        results,
                                        CheckDefinition.OnFailure.REJECT,
                                        new Assertions.Rows(kept.select(), kept.rowCount()))));
        return new Rejection(
                kept,
                rejected,
                results,
                warnings,
                results.stream()
                        .filter(result -> result.failures() > 0)
                        .map(result -> problems(result.check(), origin))
                        .toList(),
                assertions.visible(all.select()));
    }

    /** Throws if a check that must hold is broken. */
    public Verdict verify(Assertions.Rows rows) {
        List<Check.Result> results = count(check -> !check.rejects(), rows);
        assertions.requireUnbroken(results, rows);
        return new Verdict(results, Assertions.breaches(results, CheckDefinition.OnFailure.WARN, rows));
    }

    private List<Check.Result> count(Predicate<Check> which, Assertions.Rows rows) {
        return checks.stream()
                .filter(which)
                .map(check -> assertions.count(check, rows))
                .toList();
    }

    private FinishedRows write(Contract shape, String rows, FinishedRows from, String suffix) {
        return FinishedRows.asPlanned(
                shape,
                assertions.visible(from.select()),
                rows,
                sandbox.file(from.file().getFileName() + suffix),
                sandbox);
    }

    /** The rows with the first rejecting check that each breaks, up to the test of that column. */
    private String judged() {
        String first = checks.stream()
                .filter(Check::rejects)
                .map(check -> "when " + check.broken() + " then " + literal(check.text()))
                .collect(joining(" ", "case ", " end"));
        return "(select *, " + first + " as " + flag + " from " + assertions.table() + ") where " + flag;
    }

    private String problems(Check check, Optional<RowOrigin> origin) {
        TableSql sql = new TableSql(contract);
        Optional<String> column = check.definition()
                .column()
                .or(check::column)
                .flatMap(contract.table()::column)
                .map(DeclaredColumn::name);
        return Stream.of(
                        origin.flatMap(RowOrigin::source).map(Quote::literal),
                        origin.flatMap(RowOrigin::page).map(Quote::identifier),
                        origin.map(known -> identifier(known.line())),
                        column.map(Quote::literal),
                        column.map(sql::text),
                        Optional.of(literal(check.text())),
                        Optional.of(literal(
                                check.definition().message().orElse("The row breaks the rule " + check.text() + "."))),
                        Optional.of(sql.jsonObject()))
                .map(cell -> cell.orElse("null"))
                .collect(joining(", ", "select ", " from " + assertions.brokenRows(check)));
    }
}
