package io.github.cameltransform.internal.derive;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.plan.BoundPlan;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import io.github.cameltransform.internal.source.stage.OpenSources;
import io.github.cameltransform.internal.source.stage.RowAccount;
import io.github.cameltransform.internal.source.stage.SourceIdentity;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.Role;
import io.github.cameltransform.internal.table.TableFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Derives a request in this JVM: twice side by side, in sandboxes that share nothing, when the run is verified. */
public final class LocalExecutor {
    /** If a source has changed since it was located, that is the error, whatever else went wrong. */
    public Outputs derive(Request request, Workspace workspace) {
        try {
            OpenSources sources =
                    Problems.strictly(problems -> request.sources().open(workspace, problems));
            try {
                return derive(request, sources, workspace);
            } catch (TransformException | DuckDbException failure) {
                // A large CSV is read where it lies while it is scanned, on the bet that DuckDB reads it as we do.
                if (!sources.needRewriting()) {
                    throw failure;
                }
            }
            workspace.startOver();
            workspace.enter(Stage.SOURCE);
            workspace.stopwatch().start("sources");
            return derive(request, Problems.strictly(sources::confirmed), workspace);
        } finally {
            request.sources().requireUnchanged();
        }
    }

    /** Derives once, in a sandbox that the caller has, such as a session on a database. */
    public Outputs derive(BoundPlan plan, RunOptions options, Sandbox sandbox, Workspace workspace) {
        workspace.stopwatch().start("derive");
        OpenSources none = new OpenSources(List.of());
        return collect(new Derivation(plan, none, Map.of(), options, sandbox, workspace), Optional.empty(), List::of);
    }

    private static Outputs derive(Request request, OpenSources sources, Workspace workspace) {
        Supplier<List<SourceIdentity>> identities =
                sources.scanAndHash(() -> request.sources().identities(workspace), workspace);
        workspace.enter(Stage.TRANSFORM);
        workspace.stopwatch().start("bind");
        Sandbox sandbox = openSandbox(request, sources, workspace);
        BoundPlan plan = request.plan().bind(sources, request.arguments(), sandbox, workspace.limits());
        workspace.stopwatch().start("derive");
        Optional<Workspace.Task<List<TableDerivation.Result>>> second = request.options()
                        .verify()
                ? Optional.of(workspace.fork(() -> {
                    // Only its digests are wanted, so its files can go at once.
                    try (Sandbox other = openSandbox(request, sources, workspace)) {
                        return new Derivation(
                                        plan, sources, request.lastVersions(), request.options(), other, workspace)
                                .run(true);
                    }
                }))
                : Optional.empty();
        return collect(
                new Derivation(plan, sources, request.lastVersions(), request.options(), sandbox, workspace),
                second,
                identities);
    }

    private static Sandbox openSandbox(Request request, OpenSources sources, Workspace workspace) {
        return request.arguments()
                .applyTo(workspace
                        .sandboxes()
                        .open(sources.fileAccess(), request.plan().rowOrder()));
    }

    private static Outputs collect(
            Derivation derivation,
            Optional<Workspace.Task<List<TableDerivation.Result>>> second,
            Supplier<List<SourceIdentity>> hashing) {
        Workspace workspace = derivation.workspace();
        try {
            List<TableDerivation.Result> first = derivation.run(true);
            List<OutputCollector> tables = new ArrayList<>();
            for (TableDerivation.Result table : first) {
                tables.add(OutputCollector.of(table, derivation.sandbox(), workspace));
            }
            if (tables.stream().anyMatch(OutputCollector::hasUncheckedNulls)) {
                // The checks fail with the rows. Should they pass, this is not the same table.
                throw mismatch(first, derivation.run(false), workspace.limits());
            }
            if (second.isPresent()
                    && !digests(first).equals(digests(second.get().result()))) {
                throw mismatch(first, second.get().result(), workspace.limits());
            }
            workspace.enforceLimits();
            workspace.checkpoint();
            List<Outputs.OfTable> outputs = new ArrayList<>();
            for (OutputCollector table : tables) {
                outputs.add(table.collect());
            }
            List<SourceIdentity> identities = hashing.get();
            OpenSources read = derivation.sources();
            List<RowAccount> accounts = derivation.accounts();
            List<Outputs.Source> sources = IntStream.range(0, identities.size())
                    .mapToObj(i -> new Outputs.Source(
                            identities.get(i),
                            read.all().get(i).dialect(),
                            accounts.stream()
                                    .filter(account -> account.source()
                                            .equals(identities.get(i).name()))
                                    .findFirst()))
                    .toList();
            return new Outputs(outputs, sources, read.warnings());
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    private static List<List<String>> digests(List<TableDerivation.Result> tables) {
        return tables.stream()
                .map(table -> table.files().stream().map(TableFile::sha256).toList())
                .toList();
    }

    private static long rowCount(List<TableDerivation.Result> tables) {
        return tables.stream()
                .flatMap(table -> table.files().stream())
                .filter(file -> file.contract().role() == Role.TABLE)
                .mapToLong(TableFile::rowCount)
                .sum();
    }

    private static TransformException mismatch(
            List<TableDerivation.Result> first, List<TableDerivation.Result> second, Limits limits) {
        String cure = limits.threads() > 1
                ? "With threads above 1, float sums and other results that depend on row order can differ. Set threads to 1, or sum decimals."
                : "A step's result depends on row order. Give aggregates such as string_agg and first an ORDER BY, and sum decimals.";
        return ErrorCode.TRANSFORM_REPLAY_MISMATCH
                .error("two derivations of the table gave different bytes, with " + rowCount(first) + " and "
                        + rowCount(second) + " rows. " + cure)
                .exception();
    }
}
