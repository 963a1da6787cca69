package io.github.cameltransform.internal.run;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Allowance;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.support.Recent;
import io.github.cameltransform.internal.support.Texts;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.InferredTable;
import java.util.List;
import java.util.Set;

/** Vets row queries, remembers the sound ones, and binds them to their input. Thread-safe. */
final class QueryPlanner {
    private final Planner planner;
    private final Recent<RowQuery, Vetted> recent = new Recent<>(256);

    /** The names are the keys of the columns that a query in DuckDB's dialect mentions. Zeta needs no help with types. */
    record Vetted(RowQuery query, Snippet snippet, PlannedStep step, Set<String> columnNames) {

        /** The input, and then the query. */
        List<Relation> bind(Relation.Source input, Sandbox sandbox) {
            return Problems.strictly(problems -> new StepBinder(sandbox, problems).bind(List.of(input), List.of(step)))
                    .relations();
        }

        static List<SqlType.Field> columnsOf(List<Relation> relations, Sandbox sandbox) {
            return Contract.Returned.fields(
                    StepBinder.columnsOf((Relation.Step) relations.get(relations.size() - 1), relations, sandbox));
        }
    }

    QueryPlanner(Planner planner) {
        this.planner = planner;
    }

    Vetted plan(RowQuery query) {
        return recent.get(query, () -> {
            Snippet snippet = Snippet.of("the query", query.sql());
            if (!Texts.isStorable(query.sql() + query.input())) {
                throw snippet.error(
                                ErrorCode.TRANSFORM_PLAN_INVALID,
                                "holds a NUL character or half of a surrogate pair. Remove it.")
                        .exception();
            }
            Allowance allowance = Allowance.outsideRecipe(List.of(query.input()), Allowance.Clock.REAL);
            String name = Names.unused("query", allowance.relations());
            PlannedStep step = Problems.strictly(problems ->
                    planner.forSteps(allowance, problems).query(name, snippet, query.dialect(), query.input()));
            if (!(step instanceof PlannedStep.Written written)) {
                return new Vetted(query, snippet, step, Set.of());
            }
            Select select = written.step().select();
            InferredTable.requireDistinct(
                    select.aliases().stream()
                            .map(alias -> new SqlType.Field(alias, SqlType.NULL))
                            .toList(),
                    snippet);
            return new Vetted(query, snippet, step, select.columnNames());
        });
    }
}
