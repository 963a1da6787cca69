package io.github.cameltransform.internal.plan;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.Dialect;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.RowOrder;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.source.stage.OpenSources;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.Contract;
import java.util.List;
import java.util.Set;

/**
 * The plan of a row query. Its input has typed binding, and its table takes its columns from the SELECT.
 *
 * @param columnNames the keys of those that a query in DuckDB's dialect mentions. Zeta needs no help with types
 */
public record QueryPlan(RowQuery query, Snippet snippet, PlannedStep step, Set<String> columnNames) implements Plan {
    @Override
    public List<SourceDefinition> sources() {
        return List.of(SourceDefinition.typed(query.input()));
    }

    @Override
    public RowOrder rowOrder() {
        return RowOrder.KEPT;
    }

    @Override
    public ObjectNode toJson(Arguments arguments) {
        return toJson(query.sql(), query.dialect());
    }

    public static ObjectNode toJson(String sql, Dialect dialect) {
        return Json.object().put("query", sql).put("dialect", Names.key(dialect.name()));
    }

    @Override
    public BoundPlan bind(OpenSources sources, Arguments arguments, Sandbox sandbox, Limits limits) {
        Relation.Source input = sources.relations().get(0);
        List<Relation> relations = new TypeSearch<>(columns -> bind(withTypes(input, columns), sandbox))
                .firstThatBinds(input.undecided(), columnNames);
        return BoundPlan.ofQuery(query.output(), relations, sandbox);
    }

    /** The input, and then the query. */
    public List<Relation> bind(Relation.Source input, Sandbox sandbox) {
        return Problems.strictly(problems -> new StepBinder(sandbox, problems).bind(List.of(input), List.of(step)))
                .relations();
    }

    /** Of the last relation, which is the query. */
    public static List<SqlType.Field> columnsOf(List<Relation> relations, Sandbox sandbox) {
        return Contract.Returned.fields(
                StepBinder.columnsOf((Relation.Step) relations.get(relations.size() - 1), relations, sandbox));
    }

    static Relation.Source withTypes(Relation.Source input, List<SqlType.Field> columns) {
        if (columns.isEmpty()) {
            return input;
        }
        return new Relation.Source(
                input.name(),
                columns.stream()
                        .map(column -> identifier(column.name()) + "::"
                                + column.type().sql() + " as " + identifier(column.name()))
                        .collect(joining(", ", "select * replace (", ") from (" + input.sql() + ")")));
    }
}
