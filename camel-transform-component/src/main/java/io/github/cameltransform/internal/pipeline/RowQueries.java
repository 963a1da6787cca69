package io.github.cameltransform.internal.pipeline;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.Dialect;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.plan.QueryPlanner;
import io.github.cameltransform.internal.plan.TypeSearch;
import io.github.cameltransform.internal.rows.InputRows;
import io.github.cameltransform.internal.rows.OutputRows;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.LruCache;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.TableSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a query over Java rows on a warm sandbox. Each shape of message has a statement of its own, so none affects another. Thread-safe. */
final class RowQueries {

    private final LruCache<Shape, Prepared> recent = new LruCache<>(256);

    private record Shape(RowQuery query, List<SqlType.Field> columns, long maxRows) {}

    private record Prepared(Query query, String sql, OutputRows output, boolean readsClock) {}

    List<Map<String, @Nullable Object>> run(QueryPlanner.Vetted vetted, Iterable<?> rows, Workspace workspace) {
        workspace.enter(Stage.SOURCE);
        InputRows input =
                InputRows.of(rows, vetted.query().input(), vetted.columnNames()::contains, workspace::checkpoint);
        workspace.enter(Stage.TRANSFORM);
        Sandbox sandbox = workspace.sandboxes().openWithoutFiles();
        return input.columns().isEmpty()
                ? withoutColumns(vetted, input, sandbox, workspace)
                : run(vetted, input, sandbox, workspace);
    }

    private List<Map<String, @Nullable Object>> run(
            QueryPlanner.Vetted vetted, InputRows input, Sandbox sandbox, Workspace workspace) {
        long maxRows = workspace.limits().maxRows();
        Prepared prepared = recent.get(
                new Shape(vetted.query(), input.columns(), maxRows),
                () -> new TypeSearch<>(columns -> prepare(vetted, columns, maxRows, sandbox))
                        .firstThatBinds(input.columns(), vetted.columnNames()));
        try {
            if (prepared.readsClock()) {
                sandbox.advanceClock();
            }
            List<List<@Nullable String>> rows = sandbox.queryAgain(prepared.sql(), input.json());
            TableSql.requireWithin(maxRows, rows.size());
            return rows.stream().map(prepared.output()::read).collect(Collectors.toCollection(ArrayList::new));
        } catch (DuckDbException e) {
            throw prepared.query().failed(e, vetted.snippet()).exception();
        }
    }

    // No rows tell no columns, yet an aggregate over them has an answer. So the input gets the columns that the query
    // names.
    private List<Map<String, @Nullable Object>> withoutColumns(
            QueryPlanner.Vetted vetted, InputRows input, Sandbox sandbox, Workspace workspace) {
        if (input.count() > 0) {
            throw ErrorCode.TRANSFORM_SOURCE_INVALID
                    .error("the rows of " + vetted.query().input() + " have no columns. Send at least one key.")
                    .withSource(vetted.query().input())
                    .exception();
        }
        if (vetted.query().dialect() == Dialect.ZETA) {
            return new ArrayList<>();
        }
        List<SqlType.Field> named = Stream.concat(vetted.columnNames().stream(), Stream.of("_"))
                .distinct()
                .map(name -> new SqlType.Field(name, SqlType.NULL))
                .toList();
        try {
            return run(vetted, new InputRows(named, input.json(), 0), sandbox, workspace);
        } catch (TransformException e) {
            // The columns are a guess, so the query is not to blame.
            if (TypeSearch.isBinderError(e)) {
                return new ArrayList<>();
            }
            throw e;
        }
    }

    private static Prepared prepare(
            QueryPlanner.Vetted vetted, List<SqlType.Field> columns, long maxRows, Sandbox sandbox) {
        String name = vetted.query().input();
        List<Contract.Returned> returned = columns.stream()
                .map(column ->
                        new Contract.Returned(column.name(), column.type().sql()))
                .toList();
        List<Relation> bound = vetted.bind(new Relation.Source(name, Contract.Returned.standIn(returned)), sandbox);
        Relation.Step step = (Relation.Step) bound.get(1);
        OutputRows output = new OutputRows(QueryPlanner.Vetted.columnsOf(bound, sandbox), vetted.snippet());
        Query query = new Query()
                .with(List.of(new Relation.Source(name, InputRows.select(columns)), step))
                .add("select " + output.selectList() + " from " + identifier(step.name()) + TableSql.onePast(maxRows));
        return new Prepared(query, query.text(), output, step.select().mayReadClock());
    }
}
