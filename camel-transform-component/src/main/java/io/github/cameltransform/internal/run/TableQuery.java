package io.github.cameltransform.internal.run;

import static io.github.cameltransform.internal.support.Quote.identifier;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.source.FoundSources;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.source.SourceSupply;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.InferredTable;
import io.github.cameltransform.internal.table.SealedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a row query over a file or a stream, with typed binding, into a table. */
record TableQuery(QueryPlanner.Vetted vetted, Engine engine, RunOptions options, Workspace workspace) {

    Table run(SourceData data) {
        Stopwatch stopwatch = new Stopwatch();
        RowQuery query = vetted.query();
        List<SourceDefinition> input = List.of(SourceDefinition.typed(query.input()));
        workspace.enter(Stage.SOURCE);
        FoundSources found = Problems.strictly(problems -> FoundSources.find(
                input,
                new SourceSupply(input, options.withSource(query.input(), data), Map.of(), problems),
                workspace,
                problems));
        ObjectNode asked = Json.object()
                .put("query", query.sql())
                .put("dialect", Names.key(query.dialect().name()));
        return found.whileUnchanged(() -> stopwatch
                .time("sources", () -> Problems.strictly(found::open))
                .read(workspace, found::identities, (sources, identities) -> {
                    Derived derived = stopwatch.time("derive", () -> derive(sources));
                    ObjectNode record = new RecordWriter(asked, engine, options, stopwatch)
                            .write(identities.get(), sources, derived);
                    return new SealedTable(
                            derived.table(),
                            Optional.empty(),
                            new StoredRecord(record, found.filesReadInPlace()),
                            workspace.detached());
                }));
    }

    private Derived derive(OpenSources sources) {
        workspace.enter(Stage.TRANSFORM);
        Sandbox sandbox = workspace.openSandbox(sources.readableFiles(), Sandbox.RowOrder.KEPT);
        List<Relation> relations =
                new ArrayList<>(vetted.bind(sources.relations().get(0), sandbox));
        InferredTable table = InferredTable.of(
                vetted.query().output(), QueryPlanner.Vetted.columnsOf(relations, sandbox), vetted.snippet());
        relations.add(new Relation.Source(
                Names.unused("spelled", List.of(vetted.query().input())),
                "select " + table.selectList() + " from "
                        + identifier(vetted.step().name())));
        Bound bound = new Bound(sources, () -> sandbox, relations, table.contract(), List.of());
        return new Deriver(bound, options, workspace).derive(sandbox);
    }
}
