package io.github.cameltransform.internal.pipeline;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.Dialect;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.plan.QueryPlan;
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

    List<Map<String, @Nullable Object>> run(QueryPlan plan, Iterable<?> rows, Workspace workspace) {
        workspace.enter(Stage.SOURCE);
        InputRows input = InputRows.of(rows, plan.query().input(), plan.columnNames()::contains, workspace::checkpoint);
        workspace.enter(Stage.TRANSFORM);
        Sandbox sandbox = workspace.sandboxes().openWithoutFiles();
        return input.columns().isEmpty()
                ? withoutColumns(plan, input, sandbox, workspace)
                : run(plan, input, sandbox, workspace);
    }

    private List<Map<String, @Nullable Object>> run(
            QueryPlan plan, InputRows input, Sandbox sandbox, Workspace workspace) {
        long maxRows = workspace.limits().maxRows();
        Prepared prepared = recent.get(
                new Shape(plan.query(), input.columns(), maxRows),
                () -> new TypeSearch<>(columns -> prepare(plan, columns, maxRows, sandbox))
                        .firstThatBinds(input.columns(), plan.columnNames()));
        try {
            if (prepared.readsClock()) {
                sandbox.advanceClock();
            }
            List<List<@Nullable String>> rows = sandbox.queryAgain(prepared.sql(), input.json());
            TableSql.requireWithin(maxRows, rows.size());
            return rows.stream().map(prepared.output()::read).collect(Collectors.toCollection(ArrayList::new));
        } catch (DuckDbException e) {
            throw prepared.query().failed(e, plan.snippet()).exception();
        }
    }

    // No rows tell no columns, yet an aggregate over them has an answer. So the input gets the columns that the query
    // names.
    private List<Map<String, @Nullable Object>> withoutColumns(
            QueryPlan plan, InputRows input, Sandbox sandbox, Workspace workspace) {
        if (input.count() > 0) {
            throw ErrorCode.TRANSFORM_SOURCE_INVALID
                    .error("the rows of " + plan.query().input() + " have no columns. Send at least one key.")
                    .withSource(plan.query().input())
                    .exception();
        }
        if (plan.query().dialect() == Dialect.ZETA) {
            return new ArrayList<>();
        }
        List<SqlType.Field> named = Stream.concat(plan.columnNames().stream(), Stream.of("_"))
                .distinct()
                .map(name -> new SqlType.Field(name, SqlType.NULL))
                .toList();
        try {
            return run(plan, new InputRows(named, input.json(), 0), sandbox, workspace);
        } catch (TransformException e) {
            // The columns are a guess, so the query is not to blame.
            if (TypeSearch.isBinderError(e)) {
                return new ArrayList<>();
            }
            throw e;
        }
    }

    private static Prepared prepare(QueryPlan plan, List<SqlType.Field> columns, long maxRows, Sandbox sandbox) {
        String name = plan.query().input();
        List<Contract.Returned> returned = columns.stream()
                .map(column ->
                        new Contract.Returned(column.name(), column.type().sql()))
                .toList();
        List<Relation> bound = plan.bind(new Relation.Source(name, Contract.Returned.standIn(returned)), sandbox);
        Relation.Step step = (Relation.Step) bound.get(1);
        OutputRows output = new OutputRows(QueryPlan.columnsOf(bound, sandbox), plan.snippet());
        Query query = new Query()
                .with(List.of(new Relation.Source(name, InputRows.select(columns)), step))
                .add("select " + output.selectList() + " from " + identifier(step.name()) + TableSql.onePast(maxRows));
        return new Prepared(query, query.text(), output, step.select().mayReadClock());
    }
}
