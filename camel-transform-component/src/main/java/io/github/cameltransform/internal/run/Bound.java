package io.github.cameltransform.internal.run;

import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.table.Contract;
import java.util.List;

/** A recipe that DuckDB has bound to its sources, ready to be derived. The last relation is the last step. */
record Bound(
        OpenSources sources, Arguments arguments, List<Relation> relations, Contract contract, List<Check> checks) {
    Relation.Step lastStep() {
        return (Relation.Step) relations.get(relations.size() - 1);
    }
}
