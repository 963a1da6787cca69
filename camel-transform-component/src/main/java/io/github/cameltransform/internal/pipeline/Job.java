package io.github.cameltransform.internal.pipeline;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.internal.derive.EngineVersion;
import io.github.cameltransform.internal.derive.LocalExecutor;
import io.github.cameltransform.internal.derive.Outputs;
import io.github.cameltransform.internal.plan.Arguments;
import io.github.cameltransform.internal.plan.Binder;
import io.github.cameltransform.internal.plan.BoundPlan;
import io.github.cameltransform.internal.plan.ChainMemory;
import io.github.cameltransform.internal.plan.RecipePlan;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.record.RecordWriter;
import io.github.cameltransform.internal.record.StoredRecord;
import io.github.cameltransform.internal.runtime.Stopwatch;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.source.Reading;
import io.github.cameltransform.internal.source.SourceIdentity;
import io.github.cameltransform.internal.source.SourceSupply;
import io.github.cameltransform.internal.source.Sources;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.DeclaredTable;
import io.github.cameltransform.internal.table.Output;
import io.github.cameltransform.internal.table.SealedTable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One run of a sound recipe, with a value for every parameter. */
public record Job(
        Recipe recipe,
        RecipePlan plan,
        Arguments arguments,
        EngineVersion engine,
        RunOptions options,
        Workspace workspace,
        Stopwatch stopwatch) {

    /** A table, and the record of how it came about. */
    public record Outcome(Output table, Optional<Output> rejects, StoredRecord record) {}

    public DeclaredTable table() {
        return plan.table().orElseThrow();
    }

    /** A source that has a reading here is read in that way, whatever its name or content type says. */
    public Sources findSources(Map<String, Reading> readings) {
        workspace.enter(Stage.SOURCE);
        List<SourceDefinition> sources = plan.definition().sources();
        return stopwatch.time(
                "sources",
                () -> Problems.strictly(problems -> Sources.find(
                        sources, new SourceSupply(sources, options, readings, problems), workspace, problems)));
    }

    /** Hashes the sources, and reads nothing else of them. */
    public List<SourceIdentity> identify(Sources found) {
        return stopwatch.time("sources", () -> found.whileUnchanged(found::identities));
    }

    public Outcome derive(Sources found) {
        return found.whileUnchanged(() -> stopwatch
                .time("sources", () -> Problems.strictly(found::open))
                .read(workspace, found::identities, (sources, identities) -> {
                    Sandbox sandbox = arguments.openSandbox(sources, workspace);
                    BoundPlan bound = stopwatch.time("bind", () -> bind(sources, sandbox));
                    Outputs derived = stopwatch.time(
                            "derive", () -> new LocalExecutor(bound, options, workspace).derive(sandbox));
                    ObjectNode record = recordWriter().write(identities.get(), sources, derived);
                    return new Outcome(
                            derived.table(), derived.rejects(), new StoredRecord(record, found.filesReadInPlace()));
                }));
    }

    public RecordWriter recordWriter() {
        ObjectNode asked = Json.object().put("recipe", recipe.text());
        ObjectNode parameters = asked.putObject("parameters");
        arguments.values().forEach((name, value) -> parameters.put(name, value.text()));
        arguments
                .functions()
                .forEach(function -> asked.withObjectProperty("functions").put(function.name(), function.version()));
        return new RecordWriter(asked, engine, options, stopwatch);
    }

    /** The same job, with a pinned clock that shows this instant unless it was given one. */
    public Job startingAt(Instant start) {
        Arguments later = Problems.strictly(problems ->
                Arguments.of(plan.definition(), arguments.functions(), options.parameters(), start, problems));
        return new Job(recipe, plan, later, engine, options, workspace, stopwatch);
    }

    Table seal(Outcome outcome) {
        return new SealedTable(outcome.table(), outcome.rejects(), outcome.record(), workspace.detached());
    }

    private BoundPlan bind(OpenSources sources, Sandbox sandbox) {
        workspace.enter(Stage.TRANSFORM);
        ChainMemory.of(plan, options.limits().memoryBytes()).requireWithinLimit();
        Binder.Binding binding = plan.bindings()
                .get(
                        new RecipePlan.Shape(sources.shapes(), arguments.values()),
                        () -> Problems.strictly(
                                problems -> new Binder(plan, sandbox, problems).bind(sources.relations())));
        return new BoundPlan(
                sources,
                () -> arguments.openSandbox(sources, workspace),
                Stream.<Relation>concat(sources.relations().stream(), binding.steps().stream())
                        .toList(),
                binding.contract().orElseThrow(),
                plan.checks());
    }
}
