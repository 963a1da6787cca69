package io.github.cameltransform.internal.derive;

import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.table.ColumnStatistics;
import io.github.cameltransform.internal.table.Output;
import java.util.List;
import java.util.Optional;

/** All that the derivations of a run agree on. */
public record Outputs(
        Output table,
        List<ColumnStatistics> statistics,
        Optional<Output> rejects,
        List<Check.Result> checks,
        List<String> warnings) {}
