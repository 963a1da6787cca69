package io.github.cameltransform.internal.run;

import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.RunRecord;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.source.SourceSupply;
import io.github.cameltransform.internal.sql.SqlParser;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.SealedTable;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** From a recipe to a table, or as far as a check can go. Thread-safe. */
public final class Pipeline implements AutoCloseable {
    private final SqlParser parser = new SqlParser();
    private final Vetter vetter = new Vetter(parser);
    private final Planner planner;

    public Pipeline() {
        this.planner = new Planner(parser, vetter::vet);
    }

    Pipeline(Planner.NameChecks nameChecks) {
        this.planner = new Planner(parser, nameChecks);
    }

    public Table run(Recipe recipe, RunOptions options, Workspace workspace) {
        Stopwatch stopwatch = new Stopwatch();
        Plan plan = stopwatch.time("plan", () -> plan(recipe));
        OpenSources opened = stopwatch.time("sources", () -> open(plan, options, workspace));
        return opened.read(workspace, (sources, digests) -> {
            Sandbox sandbox = workspace.openSandbox(sources.readableFiles());
            Bound bound = stopwatch.time("bind", () -> bind(plan, sources, sandbox, workspace));

            Derived derived = stopwatch.time("derive", () -> new Deriver(bound, options, workspace).derive(sandbox));
            RunRecord record = new RecordWriter(recipe, vetter.engineVersion(), options)
                    .write(sources, digests.get(), derived, stopwatch);
            return new SealedTable(derived.table(), derived.rejects(), record, workspace.detached());
        });
    }

    /** Finds what a run would before its first row. A source that nobody has supplied is no problem here. */
    public CheckReport check(Recipe recipe, RunOptions options, Workspace workspace) {
        return report(recipe, workspace, (plan, problems) -> {
            SourceSupply supply = new SourceSupply(plan.definition().sources(), options, problems);
            return OpenSources.open(
                            plan.definition().sources().stream()
                                    .filter(supply::has)
                                    .toList(),
                            supply,
                            workspace,
                            problems)
                    .confirmed(problems);
        });
    }

    /** As {@link #check}, but looks at no source. */
    public CheckReport checkWithoutData(Recipe recipe, Workspace workspace) {
        return report(recipe, workspace, (plan, problems) -> new OpenSources(List.of()));
    }

    @Override
    public void close() {
        parser.close();
    }

    private Plan plan(Recipe recipe) {
        return Problems.strictly(problems -> planner.plan(recipe, problems)).orElseThrow();
    }

    private static OpenSources open(Plan plan, RunOptions options, Workspace workspace) {
        workspace.enter(Stage.SOURCE);
        List<SourceDefinition> sources = plan.definition().sources();
        return Problems.strictly(problems ->
                OpenSources.open(sources, new SourceSupply(sources, options, problems), workspace, problems));
    }

    private static Bound bind(Plan plan, OpenSources sources, Sandbox sandbox, Workspace workspace) {
        workspace.enter(Stage.TRANSFORM);
        Binder.Binding binding =
                Problems.strictly(problems -> new Binder(plan, sandbox, problems).bind(sources.relations()));
        return new Bound(sources, binding.relations(), binding.contract().orElseThrow(), plan.checks());
    }

    private CheckReport report(Recipe recipe, Workspace workspace, BiFunction<Plan, Problems, OpenSources> opener) {
        Problems problems = new Problems();
        Optional<List<String>> unbound = problems.attempt(() -> planner.plan(recipe, problems)
                .map(plan -> {
                    workspace.enter(Stage.SOURCE);
                    OpenSources sources = opener.apply(plan, problems);
                    workspace.enter(Stage.TRANSFORM);
                    Sandbox sandbox = workspace.openSandbox(sources.readableFiles());
                    return new Binder(plan, sandbox, problems)
                            .bind(sources.orStandIns(plan.definition().sources()))
                            .unboundSteps();
                })
                .orElse(List.of()));
        // Being stopped, or unable to start, says nothing about the recipe.
        workspace.checkpoint();
        problems.all().stream().filter(TransformError::retryable).findFirst().ifPresent(error -> {
            throw error.exception();
        });
        return new CheckReport(problems.all(), unbound.orElse(List.of()));
    }
}
