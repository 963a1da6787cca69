package io.github.cameltransform.internal.derive;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.io.ScratchSpace;
import io.github.cameltransform.internal.plan.BoundPlan;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.table.ColumnStatistics;
import io.github.cameltransform.internal.table.Output;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Computes the table: twice side by side, in sandboxes that share nothing, when the run is verified. */
public record LocalExecutor(BoundPlan bound, RunOptions options, Workspace workspace) {
    public Outputs derive(Sandbox sandbox) {
        Optional<Workspace.Task<Derivation.Result>> second =
                options.verify() ? Optional.of(workspace.fork(this::deriveAgain)) : Optional.empty();
        try {
            Derivation derivation = new Derivation(bound, options, sandbox, workspace);
            Derivation.Result first = derivation.run();
            List<ColumnStatistics> statistics = first.table().statistics(sandbox, workspace);
            if (hasForbiddenNulls(statistics)) {
                // The checks fail with the rows. Should they pass, this is not the same table.
                throw mismatch(first, derivation.runByWayOfChecks());
            }
            if (second.isPresent() && !first.hasBytesOf(second.get().result())) {
                throw mismatch(first, second.get().result());
            }
            workspace.enforceCeilings();
            workspace.checkpoint();
            Optional<Output> rejects = first.rejects().isPresent()
                    ? Optional.of(Output.of(first.rejects().get(), options))
                    : Optional.empty();
            return new Outputs(
                    Output.of(first.table(), options), statistics, rejects, first.checks(), first.warnings());
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    // Only its digests are wanted, so its files can go at once.
    private Derivation.Result deriveAgain() {
        try (Sandbox sandbox = bound.sandboxes().get()) {
            return new Derivation(bound, options, sandbox, workspace).run();
        }
    }

    private boolean hasForbiddenNulls(List<ColumnStatistics> statistics) {
        return IntStream.range(0, statistics.size())
                .anyMatch(i -> statistics.get(i).nullCount() > 0
                        && !bound.contract().table().columns().get(i).nullable());
    }

    private TransformException mismatch(Derivation.Result first, Derivation.Result second) {
        String cure = options.limits().threads() > 1
                ? "With threads above 1, float sums and other results that depend on row order can differ. Set threads to 1, or sum decimals."
                : "A step's result depends on row order. Give aggregates such as string_agg and first an ORDER BY, and sum decimals.";
        return ErrorCode.TRANSFORM_REPLAY_MISMATCH
                .error("two derivations of the table gave different bytes, with "
                        + first.table().rowCount() + " and " + second.table().rowCount() + " rows. " + cure)
                .exception();
    }
}
