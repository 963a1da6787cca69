package io.github.cameltransform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds recipes for tests, and reads what comes of them. */
public final class Recipes {
    /** One for all tests, as a program would have. */
    public static final TransformEngine ENGINE = TransformEngine.create();

    private final List<Map<String, Object>> sources = new ArrayList<>();
    private final List<Map<String, Object>> steps = new ArrayList<>();
    private final Map<String, Object> table = new LinkedHashMap<>();
    private final Map<String, Object> document = new LinkedHashMap<>(
            Map.of("sources", sources, "transform", Map.of("engine", "duckdb_sql", "steps", steps), "table", table));

    /** One step, with columns spelled {@code a:string b:integer!}, where the mark means not nullable. */
    public static Recipes select(String sql, String columns) {
        return new Recipes().step("result", sql).columns(columns);
    }

    public Recipes step(String id, String sql) {
        return step(id, Map.of("sql", sql));
    }

    public Recipes step(String id, Map<String, Object> members) {
        Map<String, Object> step = new LinkedHashMap<>(members);
        step.put("step_id", id);
        steps.add(step);
        return this;
    }

    public Recipes columns(String columns) {
        table.put(
                "columns",
                Arrays.stream(columns.strip().split(" +"))
                        .map(column -> Map.of(
                                "name", column.substring(0, column.indexOf(':')),
                                "type",
                                        column.substring(column.indexOf(':') + 1)
                                                .replace("!", ""),
                                "nullable", !column.endsWith("!")))
                        .toList());
        return this;
    }

    public Recipes grain(String... columns) {
        table.put("grain", List.of(columns));
        return this;
    }

    public Recipes source(String name) {
        return source(Map.of("name", name));
    }

    public Recipes source(String name, String path) {
        return source(Map.of("name", name, "path", path));
    }

    public Recipes source(Map<String, Object> members) {
        sources.add(members);
        return this;
    }

    public Recipes member(String name, Object value) {
        document.put(name, value);
        return this;
    }

    public Recipe recipe() {
        return Recipe.of(document);
    }

    public Table run() {
        return run(RunOptions.defaults());
    }

    public Table run(RunOptions options) {
        return ENGINE.run(recipe(), options);
    }

    public TransformError refusal(RunOptions options) {
        return errorOf(() -> run(options));
    }

    public static TransformError errorOf(Runnable work) {
        TransformException failure = catchThrowableOfType(TransformException.class, work::run);
        assertThat(failure).as("a typed error").isNotNull();
        return failure.error();
    }

    public static byte[] bytes(Table table) {
        try {
            return table.openStream().readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String text(Table table) {
        return new String(bytes(table), UTF_8);
    }

    public static List<List<Object>> rows(Table table) {
        List<List<Object>> rows = new ArrayList<>();
        table.forEach(row -> rows.add(new ArrayList<>(row.values())));
        return rows;
    }
}
