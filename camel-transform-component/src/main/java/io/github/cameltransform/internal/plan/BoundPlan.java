package io.github.cameltransform.internal.plan;

import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.table.Contract;
import java.util.List;
import java.util.function.Supplier;

/**
 * Steps that DuckDB has bound to their sources, ready to be derived. The last relation gives the table's rows.
 *
 * @param sandboxes opens another sandbox in which they bind
 */
public record BoundPlan(
        OpenSources sources,
        Supplier<Sandbox> sandboxes,
        List<Relation> relations,
        Contract contract,
        List<Check> checks) {

    public Relation.Step lastStep() {
        return relations.stream()
                .filter(Relation.Step.class::isInstance)
                .map(Relation.Step.class::cast)
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }
}
