package io.github.cameltransform.internal.derive;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.source.stage.SourceIdentity;
import io.github.cameltransform.internal.table.ColumnStatistics;
import io.github.cameltransform.internal.table.Output;
import java.util.List;

/**
 * What came of a request.
 *
 * @param all the table first
 * @param statistics of the table's columns
 */
public record Outputs(
        List<Output> all,
        List<ColumnStatistics> statistics,
        List<Source> sources,
        List<Check.Result> checks,
        List<String> warnings) {
    /** A source, and how it was read. */
    public record Source(SourceIdentity identity, ObjectNode dialect) {}

    public Output table() {
        return all.get(0);
    }
}
