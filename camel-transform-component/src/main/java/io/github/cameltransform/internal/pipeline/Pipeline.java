package io.github.cameltransform.internal.pipeline;

import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.Lineage;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.SqlFunction;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.derive.EngineVersion;
import io.github.cameltransform.internal.plan.Arguments;
import io.github.cameltransform.internal.plan.Binder;
import io.github.cameltransform.internal.plan.Planner;
import io.github.cameltransform.internal.plan.QueryPlanner;
import io.github.cameltransform.internal.plan.RecipePlan;
import io.github.cameltransform.internal.publish.DirectoryDestination;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.record.Replay;
import io.github.cameltransform.internal.record.StoredRecord;
import io.github.cameltransform.internal.runtime.Stopwatch;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.source.SourceSupply;
import io.github.cameltransform.internal.source.Sources;
import io.github.cameltransform.internal.sql.SqlParser;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.sql.VettingPolicy;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.testing.TestCase;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** From a recipe or a row query to its result, or as far as a check can go. Thread-safe. */
public final class Pipeline implements AutoCloseable {
    private final SqlParser parser = new SqlParser();
    private final Vetter vetter = new Vetter(parser);
    private final Planner planner;
    private final QueryPlanner queries;
    private final RowQueries rowQueries = new RowQueries();

    private final List<SqlFunction> functions;

    public Pipeline(List<SqlFunction> functions) {
        this(Optional.empty(), functions);
    }

    Pipeline(Planner.NameChecks nameChecks) {
        this(Optional.of(nameChecks), List.of());
    }

    private Pipeline(Optional<Planner.NameChecks> nameChecks, List<SqlFunction> functions) {
        this.functions = functions.stream().filter(SqlFunction::deterministic).toList();
        this.planner = new Planner(
                parser, nameChecks.orElse(vetter::vet), vetter.rowWise(), VettingPolicy.OwnFunctions.of(functions));
        this.queries = new QueryPlanner(planner);
    }

    /** The one parser front and vetting pass, for the other kinds of work. */
    public Vetter vetter() {
        return vetter;
    }

    public Table run(Recipe recipe, RunOptions options, Workspace workspace) {
        workspace.sandboxes().expect(options.verify() ? 2 : 1);
        Job job = plan(recipe, options.parameters(), options, workspace);
        return job.seal(options.publishTo()
                .map(directory -> new DirectoryDestination(job, directory).refresh())
                .orElseGet(() -> job.derive(job.findSources(Map.of()))));
    }

    public Table replay(InputStream record, RunOptions options, Workspace workspace) {
        StoredRecord recorded = workspace.whileBlockedOn(record, () -> StoredRecord.read(record));
        Replay replay = new Replay(recorded);
        RunOptions asRecorded = replay.options(options);
        workspace.lowerLimitsTo(asRecorded.limits());
        Job job = plan(recorded.recipe(), recorded.parameters(), asRecorded, workspace);
        return job.seal(replay.run(job));
    }

    /** Finds what a run would before its first row. A source or a parameter that nobody has supplied is no problem here. */
    public CheckReport check(Recipe recipe, RunOptions options, Workspace workspace) {
        return report(
                recipe,
                options.parameters(),
                workspace,
                (plan, problems) -> openSupplied(plan, options, workspace, problems));
    }

    public List<TestCase> tests(Recipe recipe, RunOptions options, Workspace workspace) {
        BiFunction<RunOptions, Workspace, Job> jobs = (given, own) -> plan(recipe, options.parameters(), given, own);
        return new RecipeTests(jobs.apply(options, workspace).plan(), options, jobs).cases();
    }

    public Lineage lineage(Recipe recipe, RunOptions options, Workspace workspace) {
        RecipePlan plan =
                Problems.strictly(problems -> planner.plan(recipe, problems)).orElseThrow();
        Arguments arguments = Problems.strictly(
                problems -> Arguments.of(plan.definition(), functions, options.parameters(), Instant.now(), problems));
        return new RecipeLineage(plan, arguments, workspace)
                .trace(options, problems -> openSupplied(plan, options, workspace, problems));
    }

    private static OpenSources openSupplied(
            RecipePlan plan, RunOptions options, Workspace workspace, Problems problems) {
        List<SourceDefinition> sources = plan.definition().sources();
        SourceSupply supply = new SourceSupply(sources, options, Map.of(), problems);
        return Sources.find(sources.stream().filter(supply::has).toList(), supply, workspace, problems)
                .open(problems)
                .confirmed(problems);
    }

    /** Throws the first problem that {@link #check} finds without looking at a source. */
    public Recipe vet(Recipe recipe, Workspace workspace) {
        CheckReport report = report(recipe, Map.of(), workspace, (plan, problems) -> new OpenSources(List.of()));
        if (!report.valid()) {
            throw report.problems().get(0).exception();
        }
        return recipe;
    }

    public RowQuery vet(RowQuery query) {
        return queries.plan(query).query();
    }

    public List<Map<String, @Nullable Object>> query(RowQuery query, Iterable<?> rows, Workspace workspace) {
        return rowQueries.run(queries.plan(query), rows, workspace);
    }

    /** Derived once: a query may read the clock, and keeps no promise of the same bytes. */
    public Table query(RowQuery query, SourceData data, RunOptions options, Workspace workspace) {
        return new TableQuery(queries.plan(query), engine(), options.withoutVerification(), workspace).run(data);
    }

    @Override
    public void close() {

        parser.close();
    }

    private Job plan(Recipe recipe, Map<String, ?> parameters, RunOptions options, Workspace workspace) {
        Stopwatch stopwatch = new Stopwatch();
        RecipePlan plan = stopwatch.time(
                "plan",
                () -> Problems.strictly(problems -> planner.plan(recipe, problems))
                        .orElseThrow());
        Arguments arguments = Problems.strictly(problems ->
                        Arguments.of(plan.definition(), functions, parameters, stopwatch.startedAt(), problems))
                .requireComplete();
        return new Job(recipe, plan, arguments, engine(), options, workspace, stopwatch);
    }

    private EngineVersion engine() {
        return EngineVersion.thisRelease(vetter.engineVersion());
    }

    private CheckReport report(
            Recipe recipe,
            Map<String, ?> parameters,
            Workspace workspace,
            BiFunction<RecipePlan, Problems, OpenSources> opener) {
        Problems problems = new Problems();
        Optional<List<String>> unbound = problems.attempt(() -> planner.plan(recipe, problems)
                .map(plan -> {
                    Arguments arguments =
                            Arguments.of(plan.definition(), functions, parameters, Instant.now(), problems);
                    workspace.enter(Stage.SOURCE);
                    OpenSources sources = opener.apply(plan, problems);
                    workspace.enter(Stage.TRANSFORM);
                    return new Binder(plan, arguments.openSandbox(sources, workspace), problems)
                            .bind(sources.orStandIns(plan.definition().sources()))
                            .unboundSteps();
                })
                .orElse(List.of()));
        // Being stopped, or unable to start, says nothing about the recipe.
        workspace.checkpoint();
        problems.all().stream().filter(TransformError::retryable).findFirst().ifPresent(error -> {
            throw error.exception();
        });
        return new CheckReport(problems.all(), unbound.orElse(List.of()), List.of());
    }
}
