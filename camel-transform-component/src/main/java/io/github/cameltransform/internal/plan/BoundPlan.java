package io.github.cameltransform.internal.plan;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.InferredTable;
import java.util.List;
import java.util.stream.Stream;

/** Steps that DuckDB has bound to their sources, ready to be derived. The last relation gives the table's rows. */
public record BoundPlan(List<Relation> relations, Contract contract, List<Check> checks) {
    /** For a query that declares no table, and is the last relation. Its rows keep their order. */
    public static BoundPlan ofQuery(String tableName, List<Relation> relations, Sandbox sandbox) {
        Relation.Step query = (Relation.Step) relations.get(relations.size() - 1);
        InferredTable table = InferredTable.of(
                tableName,
                QueryPlan.columnsOf(relations, sandbox),
                query.select().snippet());
        Relation spelled = new Relation.Source(
                Names.unused("the.table", relations.stream().map(Relation::name).toList()),
                "select " + table.selectList() + " from " + identifier(query.name()));
        return new BoundPlan(
                Stream.concat(relations.stream(), Stream.of(spelled)).toList(), table.contract(), List.of());
    }

    public Relation.Step lastStep() {
        return relations.stream()
                .filter(Relation.Step.class::isInstance)
                .map(Relation.Step.class::cast)
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }
}
