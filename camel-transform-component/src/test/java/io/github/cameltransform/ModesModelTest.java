package io.github.cameltransform;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays random batches, repeats and reorderings into a published table, and into a plain Java list beside it. */
class ModesModelTest {
    private static final List<String> KEYS = Arrays.asList("a", "b", "", "=c", null);
    private static final List<String> PARTS = Arrays.asList("n", "../s", null);
    private static final int BATCHES = 5;
    private static final int DELIVERIES = 8;

    /** A row is k, p and v. Under delete_when, an even v deletes. */
    private record Row(String k, String p, Long v) {
        List<Object> with(Object... more) {
            return Stream.concat(Stream.of(k, p, v), Stream.of(more)).toList();
        }
    }

    private record Batch(int number, List<Row> rows) {
        OffsetDateTime asOf() {
            return OffsetDateTime.parse("2024-03-01T00:00:00Z").plusDays(number);
        }
    }

    private record Version(Row row, OffsetDateTime from, OffsetDateTime to) {}

    @TempDir
    Path directory;

    private String mode;
    private boolean newest;
    private boolean deletes;
    private boolean keyHoldsPartition;
    private final List<Row> rows = new ArrayList<>();
    private final List<Version> history = new ArrayList<>();
    private final Map<Object, Row> deleted = new HashMap<>();
    private final Map<String, Integer> versions = new HashMap<>();
    private final Map<Integer, List<List<Object>>> changesByBatch = new HashMap<>();

    static Stream<Arguments> tables() {
        List<Arguments> tables = new ArrayList<>();
        int seeds = Integer.getInteger("seeds", 3);
        for (String mode : List.of("replace", "append", "upsert", "newest", "replace_partitions", "history")) {
            for (int i = 0; i < seeds; i++) {
                tables.add(Arguments.of(mode, tables.size()));
            }
        }
        return tables.stream();
    }

    @ParameterizedTest
    @MethodSource("tables")
    void theTableIsTheModels(String kind, int seed) {
        Random random = new Random(seed * 7919L);
        newest = kind.equals("newest");
        mode = newest ? "upsert" : kind;
        deletes = mode.equals("upsert") && seed % 3 != 0;
        boolean partitioned = mode.equals("replace_partitions") || seed % 3 != 1;
        keyHoldsPartition = mode.equals("replace_partitions") || random.nextBoolean();
        boolean changes = mode.equals("replace") || (!mode.equals("history") && random.nextInt(3) > 0);
        Recipe recipe = recipe(partitioned, changes);
        RunOptions base = RunOptions.defaults()
                .withPublishTo(directory)
                .withFormat(List.of(TableFormat.values()).get(seed % TableFormat.values().length))
                .withSpreadsheetSafety();
        List<Batch> batches = IntStream.range(0, BATCHES)
                .mapToObj(number -> batch(number, random))
                .toList();
        for (int i = 0; i < DELIVERIES; i++) {
            Batch batch = batches.get(random.nextInt(BATCHES));
            boolean repeat = changesByBatch.containsKey(batch.number());
            List<Row> before = List.copyOf(rows);
            boolean applied = !repeat && apply(batch);
            if (applied) {
                changesByBatch.put(batch.number(), difference(before, batch));
            }

            Table table = Recipes.ENGINE.runAll(recipe, options(base, batch)).table("out");

            assertThat(Recipes.rows(table))
                    .as("after delivery %d, of %s", i, batch)
                    .containsExactlyInAnyOrderElementsOf(expected());
            assertThat(table.batch().isPresent()).isEqualTo(applied);
            assertThat(table.runRecord().stale() && !repeat).isEqualTo(!applied && !repeat);
            if (changes) {
                assertThat(Recipes.rows(table.changes().orElseThrow()))
                        .as("the changes of %s", batch)
                        .containsExactlyInAnyOrderElementsOf(changesByBatch.getOrDefault(batch.number(), List.of()));
            }
        }
    }

    private Recipe recipe(boolean partitioned, boolean changes) {
        return Recipe.of("""
                clock: pinned
                sources: [{name: t, columns: [k, p, v]}]
                transform: {engine: duckdb_sql, steps: [{step_id: s, sql: "select k, p, v::bigint as v from t"}]}
                table:
                  name: out
                  columns: [{name: k, type: string}, {name: p, type: string}, {name: v, type: integer}]
                """ + "  mode: " + mode + "\n  changes: " + changes + "\n  grain: "
                + (keyHoldsPartition ? "[k, p]" : "[k]")
                + (partitioned ? "\n  partition_by: [p]" : "") + (newest ? "\n  newest_by: v" : "")
                + (deletes ? "\n  delete_when: v % 2 = 0" : ""));
    }

    private RunOptions options(RunOptions base, Batch batch) {
        List<Map<String, Object>> data = batch.rows().stream()
                .<Map<String, Object>>map(row -> {
                    Map<String, Object> values = new LinkedHashMap<>();
                    values.put("k", row.k());
                    values.put("p", row.p());
                    values.put("v", row.v());
                    return values;
                })
                .toList();
        RunOptions options = base.withData(SourceData.rows(data))
                .withBatchId("batch " + batch.number())
                .withParameter("as_of", batch.asOf());
        return mode.startsWith("replace") ? options.withVersion(Integer.toString(batch.number())) : options;
    }

    private Batch batch(int number, Random random) {
        Map<Object, Row> unique = new LinkedHashMap<>();
        for (int i = random.nextInt(7); i > 0; i--) {
            Row row = new Row(
                    KEYS.get(random.nextInt(KEYS.size())),
                    PARTS.get(random.nextInt(PARTS.size())),
                    random.nextInt(5) == 0 ? null : (Long) (long) random.nextInt(4));
            unique.put(key(row), row);
        }
        return new Batch(number, List.copyOf(unique.values()));
    }

    private Object key(Row row) {
        return Arrays.asList(row.k(), keyHoldsPartition ? row.p() : null);
    }

    /** Says whether the batch was taken. */
    private boolean apply(Batch batch) {
        if ((mode.equals("replace") || mode.equals("history"))
                && versions.merge("", batch.number(), Math::max) > batch.number()) {
            return false;
        }
        switch (mode) {
            case "replace" -> {
                rows.clear();
                rows.addAll(batch.rows());
            }
            case "append" -> rows.addAll(batch.rows());
            case "upsert" -> batch.rows().forEach(this::upsert);
            case "history" -> {
                history.replaceAll(
                        version -> version.to() == null && !batch.rows().contains(version.row())
                                ? new Version(version.row(), version.from(), batch.asOf())
                                : version);
                batch.rows().stream()
                        .filter(row -> history.stream()
                                .noneMatch(version ->
                                        version.to() == null && version.row().equals(row)))
                        .toList()
                        .forEach(row -> history.add(new Version(row, batch.asOf(), null)));
            }
            default -> {
                List<Row> current = batch.rows().stream()
                        .filter(row -> versions.merge(row.p(), batch.number(), Math::max) == batch.number())
                        .toList();
                rows.removeIf(row -> current.stream().anyMatch(other -> Objects.equals(other.p(), row.p())));
                rows.addAll(current);
                return !current.isEmpty() || batch.rows().isEmpty();
            }
        }
        return true;
    }

    private void upsert(Row row) {
        Row present = rows.stream()
                .filter(other -> key(other).equals(key(row)))
                .findFirst()
                .orElse(deleted.get(key(row)));
        if (newest && present != null && Comparator.nullsFirst(Long::compare).compare(row.v(), present.v()) < 0) {
            return;
        }
        rows.removeIf(other -> key(other).equals(key(row)));
        if (deletes && row.v() != null && row.v() % 2 == 0) {
            deleted.put(key(row), row);
        } else {
            rows.add(row);
        }
    }

    private List<List<Object>> difference(List<Row> before, Batch batch) {
        if (mode.equals("append")) {
            return batch.rows().stream().map(row -> row.with("insert")).toList();
        }
        List<Object> earlier = before.stream().map(this::key).toList();
        List<Object> later = rows.stream().map(this::key).toList();
        return Stream.concat(
                        rows.stream()
                                .filter(row -> !before.contains(row))
                                .map(row -> row.with(earlier.contains(key(row)) ? "update" : "insert")),
                        before.stream().filter(row -> !later.contains(key(row))).map(row -> row.with("delete")))
                .toList();
    }

    private List<List<Object>> expected() {
        return mode.equals("history")
                ? history.stream()
                        .map(version -> version.row().with(version.from(), version.to()))
                        .toList()
                : rows.stream().map(row -> row.with()).toList();
    }
}
