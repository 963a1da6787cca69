package io.github.cameltransform.internal.check;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.internal.recipe.CheckDefinition;
import io.github.cameltransform.internal.table.DeclaredTable;
import java.util.List;
import java.util.Optional;

/**
 * A compiled check.
 *
 * @param predicate SQL that is false where the check is broken
 * @param onWholeTable whether the predicate is over the table's {@code row_count} or an aggregate, not over a row
 * @param reads the keys of the relations that its subqueries name
 */
public record Check(
        CheckDefinition definition,
        String predicate,
        boolean onWholeTable,
        List<String> reads,
        Optional<String> column) {
    /** How many rows broke a check; for one on the whole table, 1 or 0. */
    public record Result(Check check, long failures) {}

    /** What {@code nullable: false} means. */
    public static List<Check> implicitIn(DeclaredTable table) {
        return table.columns().stream()
                .filter(column -> !column.nullable())
                .map(column -> new Check(
                        new CheckDefinition("no_nulls(" + column.name() + ")", CheckDefinition.OnFailure.FAIL),
                        identifier(column.name()) + " is not null",
                        false,
                        List.of(),
                        Optional.of(column.name())))
                .toList();
    }

    public boolean rejects() {
        return definition.onFailure() == CheckDefinition.OnFailure.REJECT;
    }

    String text() {
        return definition.assertion();
    }

    String broken() {
        return "(" + predicate + ") is false";
    }
}
