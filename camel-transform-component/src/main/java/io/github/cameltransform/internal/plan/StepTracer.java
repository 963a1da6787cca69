package io.github.cameltransform.internal.plan;

import io.github.cameltransform.internal.lineage.QueryTracer;
import io.github.cameltransform.internal.lineage.TracedRelation;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.table.Contract;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Follows each column of a recipe's bound steps back to those of the relations that the step reads. */
public final class StepTracer {
    private StepTracer() {}

    /** By their keys, in the order given. */
    public static Map<String, TracedRelation> trace(List<Relation> relations, Sandbox sandbox) {
        Map<String, TracedRelation> traced = new LinkedHashMap<>();
        List<Relation> visible = new ArrayList<>();
        for (Relation relation : relations) {
            visible.add(relation);
            Query describe = new Query().with(visible).describeAsRead(relation);
            List<SqlType.Field> columns = Contract.Returned.fields(Contract.Returned.of(describe.runIn(sandbox)));
            traced.put(
                    Names.key(relation.name()),
                    relation instanceof Relation.Step step
                            ? trace(step, columns, traced)
                            : TracedRelation.source(relation.name(), columns));
        }
        return traced;
    }

    private static TracedRelation trace(
            Relation.Step step, List<SqlType.Field> columns, Map<String, TracedRelation> earlier) {
        // A row query reads its input and nothing else, under whichever name.
        Function<List<String>, Optional<TracedRelation>> relations =
                name -> Optional.ofNullable(earlier.get(Names.key(step.dual().orElse(name.get(0)))));
        return new TracedRelation(
                step.name(),
                TracedRelation.Role.STEP,
                Optional.empty(),
                QueryTracer.trace(step.select(), columns, relations, Map.of()));
    }
}
