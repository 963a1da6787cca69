package io.github.cameltransform.internal.pipeline;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.internal.derive.EngineVersion;
import io.github.cameltransform.internal.derive.Outputs;
import io.github.cameltransform.internal.plan.QueryPlanner;
import io.github.cameltransform.internal.plan.TypeSearch;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.RowOrder;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.source.SourceAdvice;
import io.github.cameltransform.internal.source.Sources;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import java.util.List;

/** Runs a row query over a file or a stream, with typed binding, into a table. */
record TableQuery(QueryPlanner.Vetted vetted, EngineVersion engine, RunOptions options, Workspace workspace) {

    Table run(SourceData data) {
        return SourceAdvice.MESSAGE.addedTo(() -> read(data));
    }

    private Table read(SourceData data) {
        RowQuery query = vetted.query();
        QueryResult result = new QueryResult(query.output(), IgnoredOptions.QUERY, options, workspace);
        Sources found = Sources.of(
                SourceDefinition.typed(query.input()),
                IgnoredOptions.forOnlySource(query.input(), data, options),
                workspace);
        ObjectNode asked = Json.object()
                .put("query", query.sql())
                .put("dialect", Names.key(query.dialect().name()));
        return found.whileUnchanged(() -> Problems.strictly(found::open)
                .read(workspace, found::identities, (sources, identities) -> {
                    workspace.enter(Stage.TRANSFORM);
                    Sandbox sandbox = workspace.sandboxes().open(sources.fileAccess(), RowOrder.KEPT);
                    Outputs derived = result.derive(bind(sources.relations().get(0), sandbox), sources, sandbox);
                    return result.seal(
                            derived,
                            result.recordWriter(asked, engine).write(identities.get(), sources, derived),
                            found.filesReadInPlace());
                }));
    }

    private List<Relation> bind(Relation.Source input, Sandbox sandbox) {
        return new TypeSearch<>(columns -> vetted.bind(withTypes(input, columns), sandbox))
                .firstThatBinds(input.undecided(), vetted.columnNames());
    }

    private static Relation.Source withTypes(Relation.Source input, List<SqlType.Field> columns) {
        if (columns.isEmpty()) {
            return input;
        }
        return new Relation.Source(
                input.name(),
                columns.stream()
                        .map(column -> identifier(column.name()) + "::"
                                + column.type().sql() + " as " + identifier(column.name()))
                        .collect(joining(", ", "select * replace (", ") from (" + input.sql() + ")")));
    }
}
