package io.github.cameltransform.internal.plan;

import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.table.DeclaredTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What is known of one of a recipe's tables without any data.
 *
 * @param step the id of the one that gives its rows
 * @param deletion present under {@code delete_when}
 * @param mode present for a table that remembers
 */
public record TablePlan(
        DeclaredTable declared,
        String step,
        List<Check> checks,
        Optional<Deletion> deletion,
        Optional<ModeSteps> mode) {
    /** Two more steps, which part the rows of the table's step. */
    public record Deletion(Relation.Step kept, Relation.Step deleted) {}

    public TablePlan withChecks(Predicate<Check> kept) {
        return new TablePlan(declared, step, checks.stream().filter(kept).toList(), deletion, mode);
    }
}
