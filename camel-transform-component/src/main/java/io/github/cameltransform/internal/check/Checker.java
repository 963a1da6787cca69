package io.github.cameltransform.internal.check;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.recipe.CheckDefinition;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.FinishedRows;
import io.github.cameltransform.internal.table.Output;
import io.github.cameltransform.internal.table.TableSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Evaluates a recipe's checks in one sandbox. Those that reject go first; the others see the rows that are left. */
public final class Checker {
    private final List<Check> checks;
    private final Contract contract;
    private final Sandbox sandbox;
    private final Assertions assertions;
    private final String flag;

    /** The rows that stay, those that were rejected if any check can reject, and how each check fared. */
    public record Outcome(
            FinishedRows kept, Optional<FinishedRows> rejected, List<Check.Result> results, List<String> warnings) {}

    /** The relations are the sources and steps, which a check's subqueries may read. */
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

    /** Throws if a check that must hold is broken. */
    public Outcome apply(FinishedRows all) {
        List<Check.Result> results = new ArrayList<>(count(Check::rejects, all));
        long rejectedCount = 0;
        FinishedRows kept = all;
        Optional<FinishedRows> rejected = Optional.empty();
        if (!results.isEmpty()) {
            rejected = Optional.of(
                    write(contract.of(Output.Role.REJECTS), "* from " + judged() + " is not null", all, "rejected"));
            rejectedCount = rejected.get().rowCount();
            kept = rejectedCount == 0
                    ? all
                    : write(contract, "* exclude (" + flag + ") from " + judged() + " is null", all, "kept");
        }
        results.addAll(count(check -> !check.rejects(), kept));
        results.sort(Comparator.comparingInt(result -> checks.indexOf(result.check())));
        assertions.requireUnbroken(results, rowsOf(kept));
        List<String> warnings =
                new ArrayList<>(Assertions.breaches(results, CheckDefinition.OnFailure.WARN, rowsOf(kept)));
        if (rejectedCount > 0) {
            warnings.add(Names.counted(rejectedCount, "row") + " rejected: "
                    + String.join("; ", Assertions.breaches(results, CheckDefinition.OnFailure.REJECT, rowsOf(kept))));
        }
        return new Outcome(kept, rejected, results, warnings);
    }

    private List<Check.Result> count(Predicate<Check> which, FinishedRows rows) {
        return checks.stream()
                .filter(which)
                .map(check -> assertions.count(check, rowsOf(rows)))
                .toList();
    }

    private static Assertions.Rows rowsOf(FinishedRows rows) {
        return new Assertions.Rows(rows.select(), rows.rowCount());
    }

    private FinishedRows write(Contract shape, String selection, FinishedRows from, String name) {
        Path file = sandbox.file(name);
        Query query = new TableSql(shape)
                .sorted(assertions.visible(from.select()), "select " + selection, TableFormat.PARQUET, file);
        return new FinishedRows(
                shape, file, Long.parseLong(query.runIn(sandbox).get(0).get(0)));
    }

    /** The rows with the first rejecting check that each breaks, up to the test of that column. */
    private String judged() {
        String first = checks.stream()
                .filter(Check::rejects)
                .map(check -> "when " + check.broken() + " then " + literal(check.text()))
                .collect(joining(" ", "case ", " end"));
        return "(select *, " + first + " as " + flag + " from " + assertions.table() + ") where " + flag;
    }
}
