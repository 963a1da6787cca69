package io.github.cameltransform.internal.run;

import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.table.ColumnStatistics;
import io.github.cameltransform.internal.table.Sealed;
import java.util.List;
import java.util.Optional;

/** All that the derivations of a run agree on. */
record Derived(
        Sealed table,
        List<ColumnStatistics> statistics,
        Optional<Sealed> rejects,
        List<Check.Result> checks,
        List<String> warnings) {}
