package io.github.cameltransform.internal.pipeline;

import static io.github.cameltransform.internal.support.Quote.identifier;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.internal.derive.EngineVersion;
import io.github.cameltransform.internal.derive.LocalExecutor;
import io.github.cameltransform.internal.derive.Outputs;
import io.github.cameltransform.internal.plan.BoundPlan;
import io.github.cameltransform.internal.plan.StepBinder;
import io.github.cameltransform.internal.record.RecordWriter;
import io.github.cameltransform.internal.record.StoredRecord;
import io.github.cameltransform.internal.runtime.Stopwatch;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.InferredTable;
import io.github.cameltransform.internal.table.SealedTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes a table of the rows of a query that declares none. It is derived once, and keeps their order. */
public final class QueryResult {
    private final String name;
    private final IgnoredOptions ignored;
    private final RunOptions options;
    private final Workspace workspace;
    private final Stopwatch stopwatch = new Stopwatch();

    public QueryResult(String name, IgnoredOptions ignored, RunOptions options, Workspace workspace) {
        this.name = name;
        this.ignored = ignored;
        this.options = options.withoutVerification();
        this.workspace = workspace;
    }

    /** The result of a SELECT on a database, which may also read the relations. */
    public Table of(Select select, List<Relation> relations, Sandbox session, String engineVersion) {
        // No table can have this name, which keeps the query from reading itself.
        Relation.Step step = new Relation.Step("the.query", select, List.of(), Optional.empty());
        OpenSources none = new OpenSources(List.of());
        Outputs derived =
                derive(Stream.concat(relations.stream(), Stream.of(step)).toList(), none, session);
        ObjectNode asked = Json.object().put("query", select.snippet().text()).put("dialect", "duckdb");
        return seal(
                derived,
                recordWriter(asked, EngineVersion.thisRelease(engineVersion)).write(List.of(), none, derived),
                List.of());
    }

    /** The last relation is the query. */
    Outputs derive(List<Relation> bound, OpenSources sources, Sandbox sandbox) {
        workspace.enter(Stage.TRANSFORM);
        Relation.Step query = (Relation.Step) bound.get(bound.size() - 1);
        InferredTable table = InferredTable.of(
                name,
                Contract.Returned.fields(StepBinder.columnsOf(query, bound, sandbox)),
                query.select().snippet());
        List<Relation> relations = new ArrayList<>(bound);
        relations.add(new Relation.Source(
                Names.unused("the.table", bound.stream().map(Relation::name).toList()),
                "select " + table.selectList() + " from " + identifier(query.name())));
        LocalExecutor deriver = new LocalExecutor(
                new BoundPlan(sources, () -> sandbox, relations, table.contract(), List.of()), options, workspace);
        return stopwatch.time("derive", () -> deriver.derive(sandbox));
    }

    RecordWriter recordWriter(ObjectNode asked, EngineVersion engine) {
        return new RecordWriter(asked, engine, options, stopwatch);
    }

    Table seal(Outputs derived, ObjectNode record, List<Path> sourceFiles) {
        ignored.warnings(options).forEach(record.withArrayProperty("warnings")::add);
        return new SealedTable(
                derived.table(), Optional.empty(), new StoredRecord(record, sourceFiles), workspace.detached());
    }
}
