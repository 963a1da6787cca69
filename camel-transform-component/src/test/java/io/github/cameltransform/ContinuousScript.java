package io.github.cameltransform;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.ContinuousModel.Definition;
import io.github.cameltransform.ContinuousModel.Row;
import io.github.cameltransform.ContinuousModel.State;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An endless, seeded sequence of writes. Drawing a step applies it to the model; running it, to a database. */
final class ContinuousScript {
    static final RunOptions WRITES = RunOptions.defaults().withWrites();
    static final List<String> KEYED = List.of("stock", "latest", "evens", "small", "shifted", "buckets", "checked");

    private static final long BAD = 1000;
    private static final int KEYS = 8;

    /** Keys from here on only make a table large enough for its changes to wait. The model does not know them. */
    static final int FIRST_FILLER = 100;

    enum Size {
        SMALL,
        SOME_LARGE
    }

    // The order in which a keyed source is first evaluated is unspecified, so nothing here depends on it: keys
    // collide only in rows from the appending table, and no body that can fail follows such an evaluation.
    private static final List<Definition> DEFINITIONS = List.of(
            into(
                    "latest",
                    "events",
                    "k, v",
                    "v > 0",
                    true,
                    row -> Optional.of(row).filter(r -> r.v() > 0)),
            into(
                    "evens",
                    "latest",
                    "k, v + 1 AS v",
                    "v % 2 = 0",
                    true,
                    row -> Optional.of(new Row(row.k(), row.v() + 1)).filter(r -> row.v() % 2 == 0)),
            into(
                    "small",
                    "evens",
                    "k, v",
                    "v < 60",
                    true,
                    row -> Optional.of(row).filter(r -> r.v() < 60)),
            into(
                    "shifted",
                    "stock",
                    "k + 1 AS k, v",
                    "v > 20",
                    false,
                    row -> Optional.of(new Row(row.k() + 1, row.v())).filter(r -> r.v() > 20)),
            into(
                    "buckets",
                    "events",
                    "k % 3 AS k, v",
                    "true",
                    false,
                    row -> Optional.of(new Row(row.k() % 3, row.v()))),
            into("checked", "latest", "k, CAST(v AS TINYINT) AS v", "true", true, ContinuousScript::tiny));

    record Step(String text, BiConsumer<TransformEngine, Path> action) {
        void run(TransformEngine engine, Path database) {
            action.accept(engine, database);
        }
    }

    final ContinuousModel model = new ContinuousModel();
    private final Random random;
    private final int largestBatch;

    ContinuousScript(long seed, int largestBatch) {
        // Random's first values are alike for neighbouring seeds.
        random = new Random(new SplittableRandom(seed).nextLong());
        this.largestBatch = largestBatch;
        model.createTable("events", false);
        KEYED.forEach(table -> model.createTable(table, true));
        DEFINITIONS.forEach(model::create);
    }

    /** Gives a new database what the model starts with. */
    static void setUp(TransformEngine engine, Path database, Size size) {
        StringJoiner statements = new StringJoiner(";\n").add("CREATE TABLE events (k Int64, v Int64)");
        KEYED.forEach(table -> statements.add("CREATE TABLE " + table + " (k Int64, v Int64, PRIMARY KEY (k))"));
        if (size == Size.SOME_LARGE) {
            // With a value that passes no filter on the way to a table that is followed.
            Stream.of("stock", "latest", "evens")
                    .forEach(table -> statements.add(
                            "INSERT INTO " + table + " SELECT " + FIRST_FILLER + " + i, -99 FROM range(10000) t(i)"));
        }
        DEFINITIONS.forEach(definition -> statements.add(definition.sql()));
        engine.execute(database, statements.toString(), WRITES);
    }

    /** What the database holds, spelled as {@link ContinuousModel#facts()}. */
    static List<String> facts(TransformEngine engine, Path database) {
        String sql = Stream.concat(Stream.of("events"), KEYED.stream())
                .map(table ->
                        " UNION ALL SELECT '" + table + "', k::VARCHAR, v FROM " + table + " WHERE k < " + FIRST_FILLER)
                .collect(joining("", "SELECT name, state, lag::BIGINT AS n FROM system.transforms", ""));
        return Recipes.text(engine.execute(database, sql, RunOptions.defaults()))
                .lines()
                .skip(1)
                .sorted()
                .toList();
    }

    Step next() {
        int kind = random.nextInt(20);
        if (kind < 7) {
            return insert("events");
        }
        if (kind < 11) {
            return insert(keyedTable());
        }
        if (kind < 13) {
            return delete(keyedTable());
        }
        return kind < 14 ? insertWithoutKey(keyedTable()) : control();
    }

    private String keyedTable() {
        return random.nextBoolean() ? pick(List.of("stock", "latest")) : pick(KEYED);
    }

    private Step insert(String table) {
        List<Row> rows = Stream.generate(() -> new Row(random.nextInt(KEYS), random.nextInt(-10, 100)))
                .limit(1 + random.nextInt(largestBatch))
                .collect(Collectors.toCollection(ArrayList::new));
        if (random.nextInt(8) == 0) {
            rows.add(random.nextInt(rows.size() + 1), new Row(random.nextInt(KEYS), BAD));
        }
        model.insert(table, rows);
        String sql = rows.stream()
                .map(row -> "(" + row.k() + ", " + row.v() + ")")
                .collect(joining(", ", "INSERT INTO " + table + " VALUES ", ""));
        if (random.nextBoolean()) {
            return statement(sql);
        }
        SourceData data = SourceData.rows(
                rows.stream().map(row -> Map.of("k", row.k(), "v", row.v())).toList());
        return new Step(
                sql + " /* as Java rows */",
                (engine, database) ->
                        assertThat(engine.insert(database, table, data, WRITES)).isEqualTo(rows.size()));
    }

    private Step insertWithoutKey(String table) {
        return refused("INSERT INTO " + table + " VALUES (" + random.nextInt(KEYS) + ", 42), (NULL, 42)");
    }

    private Step delete(String table) {
        int remainder = random.nextInt(3);
        model.delete(table, row -> row.k() % 3 == remainder);
        return statement("DELETE FROM " + table + " WHERE k < " + FIRST_FILLER + " AND k % 3 = " + remainder);
    }

    private Step control() {
        // Mostly one that is not running, or few would be left to follow anything.
        List<Definition> idle = DEFINITIONS.stream()
                .filter(definition -> !model.state(definition.name()).equals(Optional.of(State.RUNNING)))
                .toList();
        Definition definition = pick(idle.isEmpty() || random.nextBoolean() ? DEFINITIONS : idle);
        String name = definition.name();
        Optional<State> state = model.state(name);
        if (state.isEmpty()) {
            return model.create(definition) ? statement(definition.sql()) : refused(definition.sql());
        }
        if (random.nextInt(state.get() == State.FAILED ? 2 : 4) == 0) {
            model.drop(name);
            return statement("DROP TRANSFORM " + name);
        }
        if (state.get() == State.RUNNING) {
            model.pause(name);
            return statement("ALTER TRANSFORM " + name + " PAUSE");
        }
        model.resume(name);
        return statement("ALTER TRANSFORM " + name + " RESUME");
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Step statement(String sql) {
        return new Step(sql, (engine, database) -> engine.execute(database, sql, WRITES));
    }

    private static Step refused(String sql) {
        return new Step(
                sql + " /* refused */",
                (engine, database) -> Recipes.errorOf(() -> engine.execute(database, sql, WRITES)));
    }

    private static Definition into(
            String target,
            String source,
            String columns,
            String filter,
            boolean keepsKey,
            Function<Row, Optional<Row>> body) {
        String name = "to_" + target;
        String sql = "CREATE TRANSFORM %s INTO %s AS SELECT %s FROM %s WHERE %s"
                .formatted(name, target, columns, source, filter);
        return new Definition(name, source, target, sql, keepsKey, body);
    }

    private static Optional<Row> tiny(Row row) {
        if (row.v() > Byte.MAX_VALUE) {
            throw new ArithmeticException("not a TINYINT");
        }
        return Optional.of(row);
    }
}
