package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.table.TableSql;
import io.github.cameltransform.internal.warehouse.Graph;
import io.github.cameltransform.internal.warehouse.StoreFormat;
import io.github.cameltransform.internal.warehouse.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs one statement that writes, in a transaction of its own. Each gives the number of rows that it wrote. */
record WriteExecutor(ChangeLog changeLog, Snippet statement, List<Relation> system, long maxRows) {
    private static final String BATCH = "temp.\"the.batch\"";

    WriteExecutor(ChangeLog changeLog, Snippet statement, long maxRows) {
        this(changeLog, statement, List.of(SystemTransforms.relation(changeLog.registry())), maxRows);
    }

    long run(Statement.Write write) {
        if (write instanceof Statement.Insert insert) {
            return changeLog.write(() -> insert(insert));
        }
        if (write instanceof Statement.Delete delete) {
            return changeLog.write(() -> delete(delete));
        }
        if (write instanceof Statement.CreateTransform create) {
            return changeLog.write(() -> createTransform(create));
        }
        changeLog.commitThenCatchUp(() -> define(write));
        return 0;
    }

    static LoggedTable table(Registry registry, TableName name, Snippet subject) {
        return registry.table(name.key()).orElseThrow(() -> {
            List<String> made = registry.all(LoggedTable.class).stream()
                    .map(LoggedTable::shown)
                    .toList();
            String predicate = "names the table " + name
                    + ", which does not exist or was not made by CREATE TABLE here. Those that were: "
                    + Names.list(made) + ".";
            return subject.invalid(predicate);
        });
    }

    private Statement.Write define(Statement.Write write) {
        Registry registry = changeLog.registry();
        if (write instanceof Statement.CreateTable create) {
            createTable(create);
        } else if (write instanceof Statement.DropTable drop) {
            dropTable(drop);
        } else if (write instanceof Statement.AlterTransform alter) {
            Transform transform = find(
                            registry.transform(alter.name()), "transform " + alter.name(), Statement.Guard.NONE)
                    .orElseThrow();
            registry.put(transform.in(
                    alter.state(), alter.state() == TransformStatus.State.PAUSED ? transform.lastError() : ""));
        } else if (write instanceof Statement.DropTransform drop) {
            find(registry.transform(drop.name()), "transform " + drop.name(), drop.guard())
                    .ifPresent(registry::remove);
        } else if (write instanceof Statement.DropSubscriber drop) {
            find(registry.subscriber(drop.table().key(), drop.name()), "subscriber " + drop.name(), drop.guard())
                    .ifPresent(this::dropSubscriber);
        }
        return write;
    }

    private void createTable(Statement.CreateTable create) {
        LoggedTable table = create.table();
        if (isTaken(
                Tables.kinds(session()).containsKey(table.name().key()), "table " + table.shown(), create.guard())) {
            return;
        }
        // Also in the log, or a NULL would pass in a row that waits there, or that a later one of its batch replaces.
        String required = create.notNull().stream()
                .map(column -> ", check (_op = 'delete' or " + identifier(column) + " is not null)")
                .collect(joining());
        // Another program may have dropped one of ours.
        changeLog.registry().table(table.name().key()).ifPresent(this::forget);
        session()
                .update("create schema if not exists " + identifier(table.name().schema())
                        + "; create table " + table.name().sql() + " ("
                        + table.definitions(column ->
                                storage(table, column) + (create.notNull().contains(column) ? " not null" : ""))
                        + (table.isKeyed() ? ", primary key (" + LoggedTable.list(table.key()) + ")" : "")
                        + "); create table " + table.log() + " ("
                        + table.definitions(column -> "")
                        + ", _position bigint, _op varchar" + required + ")");
        StoreFormat.deleteModelState(table.name().key(), session());
        changeLog.registry().put(table);
    }

    // An upsert fetches each value that it finds or replaces, and a compressed one costs all its neighbours. DuckDB
    // refuses this for a type with parts.
    private static String storage(LoggedTable table, String column) {
        SqlType type = SqlType.Field.find(table.fields(), column).orElseThrow().type();
        boolean hasParts =
                type.isNested() || type.sql().startsWith("UNION") || type.sql().equals("VARIANT");
        return table.isKeyed() && !hasParts ? " using compression uncompressed" : "";
    }

    private void dropTable(Statement.DropTable drop) {
        String key = drop.table().key();
        changeLog.registry().table(key).ifPresent(this::forget);
        find(Optional.ofNullable(Tables.kinds(session()).get(key)), "table " + drop.table(), drop.guard())
                .ifPresent(kind -> session().update("drop table " + drop.table().sql()));
    }

    private void forget(LoggedTable table) {
        String key = table.name().key();
        List<String> users = changeLog.registry().all(Transform.class).stream()
                .filter(user -> user.definition().source().equals(key)
                        || user.definition().target().equals(key))
                .map(Transform::name)
                .toList();
        if (!users.isEmpty()) {
            throw statement.invalid("would drop " + table.shown() + ", which these transforms use: " + Names.list(users)
                    + ". Drop them first.");
        }
        changeLog.registry().all(Subscriber.class).stream()
                .filter(subscriber -> subscriber.table().equals(key))
                .forEach(this::dropSubscriber);
        session().update("drop table " + table.log());
        changeLog.registry().remove(table);
    }

    private void dropSubscriber(Subscriber subscriber) {
        session().update("drop table if exists " + subscriber.copy());
        changeLog.registry().remove(subscriber);
    }

    // By way of a table, into which DuckDB casts each of the VALUES by itself.
    private long insert(Statement.Insert insert) {
        LoggedTable table = table(changeLog.registry(), insert.table(), statement);
        session().update("create temp table " + BATCH + " (" + table.definitions(column -> "") + ")");
        String columns = LoggedTable.list(insert.columns().isEmpty() ? table.columnNames() : insert.columns());
        // After a WITH, DuckDB would first give the VALUES of a column one type.
        long rows = run(
                new Query()
                        .add("insert into " + BATCH + " (" + columns + ") ")
                        .with(insert.rows().readsSystem() ? system : List.of())
                        .add(insert.rows().select()),
                insert.rows());
        TableSql.requireWithin(maxRows, rows);
        session()
                .update("insert into " + table.log() + " select *, " + table.position()
                        + " + row_number() over (), 'upsert' from " + BATCH + "; drop table " + BATCH);
        return changeLog.accept(table, rows);
    }

    private long delete(Statement.Delete delete) {
        LoggedTable table = table(changeLog.registry(), delete.table(), statement);
        if (!table.isKeyed()) {
            throw statement.invalid(
                    "deletes from " + table.shown() + ", which only appends. Rows can be deleted from a keyed table.");
        }
        Query staging = new Query()
                .add("insert into " + table.log() + " ")
                .with(system)
                .add("select *, " + table.position() + " + row_number() over (order by " + LoggedTable.list(table.key())
                        + "), 'delete' from ")
                .add(delete.rows().select());
        return changeLog.accept(table, run(staging, delete.rows()));
    }

    private long run(Query query, Statement.Read rows) {
        rows.requireTables(session());
        try {
            return session().update(query.text());
        } catch (DuckDbException e) {
            throw query.failed(e, statement).exception();
        }
    }

    private long createTransform(Statement.CreateTransform create) {
        Registry registry = changeLog.registry();
        if (isTaken(registry.transform(create.name()).isPresent(), "transform " + create.name(), create.guard())) {
            return 0;
        }
        LoggedTable source = table(registry, create.body().source(), statement);
        LoggedTable target = table(registry, create.target(), statement);
        if (target.isKeyed()) {
            refuseCycle(source, target);
        }
        return changeLog.start(
                new TransformValidator(create.body(), source, target, session()).transform(create.name()));
    }

    private void refuseCycle(LoggedTable source, LoggedTable target) {
        Registry registry = changeLog.registry();
        Map<String, List<String>> sources =
                new HashMap<>(Map.of(target.shown(), new ArrayList<>(List.of(source.shown()))));
        registry.all(Transform.class)
                .forEach(other -> sources.computeIfAbsent(
                                registry.targetOf(other).shown(), first -> new ArrayList<>())
                        .add(registry.sourceOf(other).shown()));
        for (List<String> cycle :
                new Graph(sources.keySet(), table -> sources.getOrDefault(table, List.of())).cycles()) {
            TransformError error = Graph.error("tables", cycle);
            throw error.withDetail(statement.subject() + " is refused: " + error.detail())
                    .exception();
        }
    }

    private boolean isTaken(boolean exists, String thing, Statement.Guard guard) {
        if (exists && guard == Statement.Guard.NONE) {
            throw statement.invalid("would create " + thing
                    + ", but that name is in use: it already exists. Choose another, or write IF NOT EXISTS.");
        }
        return exists;
    }

    private <T> Optional<T> find(Optional<T> found, String thing, Statement.Guard guard) {
        if (found.isEmpty() && guard == Statement.Guard.NONE) {
            throw statement.invalid("names " + thing + ", which does not exist. Check the name.");
        }
        return found;
    }

    private Sandbox session() {
        return changeLog.session();
    }
}
