package io.github.cameltransform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.support.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a table that remembers does with repeats, versions, changed columns and damage. */
class PublishedModesTest {
    private static final String COLUMNS = "{name: k, type: string}, {name: v, type: decimal}";
    private static final String SELECT = "select k, v::decimal(4,1) as v from t";

    @TempDir
    Path directory;

    private static Recipe recipe(String table) {
        return recipe(SELECT, COLUMNS, table, "");
    }

    private static Recipe recipe(String sql, String columns, String table, String more) {
        return Recipe.of("""
                sources: [{name: t}]
                transform: {engine: duckdb_sql, steps: [{step_id: s, sql: "%s"}]}
                table: {name: out, columns: [%s], %s}
                %s""".formatted(sql, columns, table.contains("grain") ? table : "grain: [k], " + table, more));
    }

    private RunOptions batch(String rows) {
        return RunOptions.defaults()
                .withPublishTo(directory)
                .withData(SourceData.text("k,v\n" + rows.replace(' ', '\n') + "\n"));
    }

    private static Table send(Recipe recipe, RunOptions options) {
        return Recipes.ENGINE.runAll(recipe, options).table("out");
    }

    private static String lines(Table table) {
        return Recipes.text(table).lines().skip(1).collect(joining(" "));
    }

    private Map<Path, String> files() throws IOException {
        Map<Path, String> digests = new TreeMap<>();
        try (Stream<Path> all = Files.walk(directory)) {
            for (Path file : all.filter(path ->
                            Files.isRegularFile(path) && !path.toString().endsWith(".lock"))
                    .toList()) {
                digests.put(file, Sha256.of(new ByteArrayInputStream(Files.readAllBytes(file))));
            }
        }
        return digests;
    }

    private TransformError refused(Recipe recipe, RunOptions options, ErrorCode code, String words) throws IOException {
        Map<Path, String> before = files();
        TransformError error = Recipes.errorOf(() -> send(recipe, options));
        assertThat(error.code()).as(error.detail()).isEqualTo(code);
        assertThat(error.detail()).contains(words);
        assertThat(files()).isEqualTo(before);
        return error;
    }

    @Test
    void withoutAnIdAnAppendKnowsEveryBatchAndAnUpsertTheLatest() {
        Stream.of("a,1", "b,2").forEach(rows -> send(recipe("mode: append"), batch(rows)));
        Table again = send(recipe("mode: append, description: edited"), batch("a,1"));
        assertThat(lines(again)).isEqualTo("a,1.0 b,2.0");
        assertThat(again.runRecord().warnings()).singleElement().asString().contains("appended before");

        Recipe upsert = recipe("mode: upsert");
        assertThat(Stream.of(batch("a,1").withFullRefresh(), batch("a,2"), batch("a,2"), batch("a,1"))
                        .map(options -> send(upsert, options).runRecord().changed()))
                .containsExactly(true, true, false, true);
    }

    @Test
    void aKnownIdWithOtherDataIsRefusedUntilItIsForgotten() throws IOException {
        Recipe recipe = recipe("mode: append, keep_batches: 2");
        Stream.of("1", "2").forEach(id -> send(recipe, batch("a," + id).withBatchId(id)));
        refused(recipe, batch("z,1").withBatchId("1"), ErrorCode.TRANSFORM_SOURCE_INVALID, "other data");
        refused(recipe, batch("z,1").withBatchId(" "), ErrorCode.RUN_RECIPE_INVALID, "empty");
        send(recipe, batch("a,3").withBatchId("3"));
        assertThat(send(recipe, batch("a,2").withBatchId("2")).runRecord().changed())
                .isFalse();
        assertThat(lines(send(recipe, batch("z,1").withBatchId("1")))).isEqualTo("a,1.0 a,2.0 a,3.0 z,1.0");
    }

    @Test
    void changesThatAreGoneFailARepeat() throws IOException {
        Recipe recipe = recipe("mode: upsert, changes: true, keep_changes: 2");
        Stream.of("1", "2", "3").forEach(id -> send(recipe, batch("a," + id).withBatchId(id)));
        assertThat(lines(send(recipe, batch("a,3").withBatchId("4")).changes().orElseThrow()))
                .isEmpty();
        assertThat(directory.resolve("out.changes.csv")).hasContent("k,v,_op\na,3.0,update\n");
        assertThat(lines(send(recipe, batch("a,2").withBatchId("2")).changes().orElseThrow()))
                .isEqualTo("a,2.0,update");
        assertThat(refused(recipe, batch("a,1").withBatchId("1"), ErrorCode.RUN_EXECUTION_FAILED, "keep_changes")
                        .reason())
                .contains("CHANGES_GONE");
    }

    @Test
    void aReplacedTableGivesItsChangesAgainAfterItsRecipeIsEdited() {
        Stream.of("a,1", "b,2").forEach(rows -> send(recipe("changes: true"), batch(rows)));
        for (String edit : List.of("", ", description: edited")) {
            Table again = send(recipe("changes: true" + edit), batch("b,2"));
            assertThat(lines(again.changes().orElseThrow())).isEqualTo("a,1.0,delete b,2.0,insert");
            assertThat(again.runRecord().changed()).isFalse();
        }
    }

    @Test
    void versionsOrderAReplacedTable() throws IOException {
        Recipe recipe = recipe("mode: replace");
        send(recipe, batch("a,1").withVersion("5"));
        assertThat(send(recipe, batch("a,1").withVersion("10")).runRecord().changed())
                .isFalse();
        Table stale = send(recipe, batch("a,9").withVersion("9").withFormat(TableFormat.JSON));
        assertThat(stale.runRecord().stale()).isTrue();
        assertThat(lines(stale)).isEqualTo("a,1.0");
        refused(recipe, batch("a,2").withVersion("10"), ErrorCode.TRANSFORM_SOURCE_INVALID, "from other data");
        refused(recipe, batch("a,2"), ErrorCode.TRANSFORM_PLAN_INVALID, "a whole number");
        refused(
                recipe,
                batch("a,2").withVersion("2024-03-01T00:00:00Z"),
                ErrorCode.TRANSFORM_PLAN_INVALID,
                "a whole number");
        refused(recipe, batch("a,2").withVersion("soon"), ErrorCode.RUN_RECIPE_INVALID, "soon");
        refused(
                recipe("mode: append"),
                batch("a,2").withVersion("11"),
                ErrorCode.TRANSFORM_PLAN_INVALID,
                "takes no version");
        send(recipe, batch("a,2").withFullRefresh());
        assertThat(lines(send(recipe, batch("a,3")))).isEqualTo("a,3.0");
    }

    @Test
    void aNewColumnAndAWiderDecimalRewriteEveryPartitionAndChangeNoRow() throws IOException {
        String table = "mode: upsert, changes: true, partition_by: [k]";
        send(recipe(table), batch("a,100.5 b,2"));
        Recipe wider = recipe(
                "select k, null::varchar as w, v::decimal(3,2) as v from t",
                COLUMNS.replace("}, {", "}, {name: w, type: string}, {"),
                table,
                "");
        Table next = send(wider, batch("b,2"));
        assertThat(directory.resolve("out/k=a/part.csv")).hasContent("k,w,v\na,,100.50\n");
        assertThat(next.changes().orElseThrow()).isEmpty();
        assertThat(Json.parse(next.runRecord().toJson()).path("version").asInt())
                .isOne();
        refused(recipe(table), batch("c,1"), ErrorCode.TRANSFORM_PLAN_INVALID, "its columns were k, w, v");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mode: append                    | its mode was upsert
            mode: replace                   | its mode was upsert
            mode: upsert, grain: [k, v]     | its grain was k
            mode: upsert, partition_by: [k] | its partition_by was none
            """)
    void anyOtherChangeNeedsAFullRefresh(String table, String words) throws IOException {
        send(recipe("mode: upsert"), batch("a,1"));
        refused(
                recipe("mode: upsert"),
                batch("b,2").withFormat(TableFormat.PARQUET),
                ErrorCode.TRANSFORM_PLAN_INVALID,
                "its format was csv");
        refused(recipe(table), batch("b,2"), ErrorCode.TRANSFORM_PLAN_INVALID, words);
        assertThat(lines(send(recipe(table), batch("b,2").withFullRefresh()))).isEqualTo("b,2.0");
        assertThat(Files.exists(directory.resolve("out.csv"))).isEqualTo(!table.contains("partition_by"));
    }

    @Test
    void aFullRefreshGivesTheDifferenceOnceAndSparesLaterBatches() {
        Recipe recipe = recipe("mode: upsert, changes: true");
        send(recipe, batch("a,1 b,2"));
        for (int i = 0; i < 2; i++) {
            assertThat(lines(send(recipe, batch("b,3").withBatchId("new").withFullRefresh())
                            .changes()
                            .orElseThrow()))
                    .isEqualTo("a,1.0,delete b,3.0,update");
            assertThat(lines(send(recipe, batch("c,4").withBatchId("later")))).isEqualTo("b,3.0 c,4.0");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', out.csv",
        "'', .out.rows",
        "'', out.run.json",
        "'', .out.state",
        "'partition_by: [k]', out/k=a/part.csv"
    })
    void damageFailsTheRunUntilAFullRefresh(String partitions, String name) throws IOException {
        Recipe recipe = recipe("mode: append, changes: true, " + partitions);
        send(recipe, batch("a,1"));
        byte[] bytes = Files.readAllBytes(directory.resolve(name));
        bytes[bytes.length - 3] ^= 1;
        Files.write(directory.resolve(name), bytes);
        refused(recipe, batch("b,2"), ErrorCode.RUN_EXECUTION_FAILED, "LAST_VERSION_DAMAGED");
        Files.delete(directory.resolve(name));
        assertThat(refused(recipe, batch("b,2"), ErrorCode.RUN_EXECUTION_FAILED, "--full-refresh")
                        .retryable())
                .isFalse();
        assertThat(lines(send(recipe, batch("b,2").withFullRefresh()))).isEqualTo("b,2.0");
    }

    @ParameterizedTest
    @EnumSource
    void aReplacedTableBecomesTheFirstVersionExactly(TableFormat format) {
        String sql = "select replace(nullif(k, '-'), 'e', '') as k, v::decimal(20,2) as v from t";
        send(
                recipe(sql, COLUMNS, "", ""),
                batch("e,123456789012345678.01 -,2 \"=a\"\"\",").withFormat(format));
        Table table = send(
                recipe(sql, COLUMNS, "mode: upsert, changes: true", ""),
                batch("-,3").withFormat(format));
        assertThat(Recipes.rows(table))
                .containsExactly(
                        List.of("", new BigDecimal("123456789012345678.01")),
                        Arrays.asList("=a\"", null),
                        Arrays.asList(null, new BigDecimal("3.00")));
        assertThat(table.changes().orElseThrow()).hasSize(1);
    }

    @Test
    void repeatedKeysAreRefusedInABatchAndInATableThatTakesTheMode() throws IOException {
        send(recipe(""), batch("a,1 a,2"));
        refused(
                recipe("mode: upsert"),
                batch("b,1"),
                ErrorCode.TRANSFORM_CHECK_FAILED,
                "the published version of table out repeats keys");
        refused(
                recipe("mode: upsert, delete_when: v = 0"),
                batch(",1 ,0").withFullRefresh(),
                ErrorCode.TRANSFORM_CHECK_FAILED,
                "{\"k\":null}");
        refused(
                recipe(SELECT, COLUMNS, "mode: history", "clock: pinned"),
                batch("b,1"),
                ErrorCode.TRANSFORM_PLAN_INVALID,
                "full refresh");
    }

    @Test
    void rejectingChecksAndMaxRowsSeeTheBatchAndOtherChecksTheVersion() throws IOException {
        Recipe recipe = recipe(
                SELECT, COLUMNS, "mode: append", "checks: [row_count <= 3, {assert: unique(k), on_failure: reject}]");
        send(recipe, batch("a,1 b,1"));
        Table table = send(recipe, batch("a,2").withLimits(Limits.defaults().withMaxRows(1)));
        assertThat(lines(table)).isEqualTo("a,1.0 a,2.0 b,1.0");
        assertThat(lines(table.batch().orElseThrow())).isEqualTo("a,2.0");
        refused(recipe, batch("c,1"), ErrorCode.TRANSFORM_CHECK_FAILED, "the table has 4 rows");
    }

    @Test
    void aRejectedRowIsNotTakenForADeletedOne() throws IOException {
        String checks = "clock: pinned\nchecks: [unique(k), {assert: v > 0, on_failure: reject}]";
        Recipe recipe = recipe(SELECT, COLUMNS, "mode: history", checks);
        Stream.of("a,1 b,1", "a,2 b,1").forEach(rows -> send(recipe, batch(rows)));
        refused(recipe, batch("a,2 b,0"), ErrorCode.TRANSFORM_CHECK_FAILED, "max_rejected is 0");
        assertThat(send(recipe(SELECT, COLUMNS, "mode: history", checks + "\nmax_rejected: 1"), batch("a,2 b,0")))
                .filteredOn(row -> row.get("valid_to") == null)
                .hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "PARQUET"})
    void aReplayVerifiesTheBatch(TableFormat format) {
        Recipe recipe = recipe(SELECT, COLUMNS, "mode: append, partition_by: [k]", "checks: [row_count > 2]");
        send(recipe, batch("a,1 b,1 c,1").withFormat(format));
        byte[] record = send(recipe, batch("a,2 d,2").withFormat(format))
                .runRecord()
                .toJson()
                .getBytes(UTF_8);
        assertThat(Recipes.ENGINE.replay(
                        new ByteArrayInputStream(record),
                        RunOptions.defaults().withData(SourceData.text("k,v\na,2\nd,2\n"))))
                .hasSize(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "PARQUET"})
    void aFullRefreshThatNarrowsADecimalGivesTheOldRowsWhole(TableFormat format) {
        String table = "mode: upsert, changes: true";
        send(recipe(table), batch("a,100.5").withFormat(format));
        Recipe narrow = recipe("select k, v::decimal(2,2) as v from t", COLUMNS, table, "");
        for (int i = 0; i < 2; i++) {
            assertThat(Recipes.rows(send(
                                    narrow,
                                    batch("b,0.25")
                                            .withFormat(format)
                                            .withBatchId("1")
                                            .withFullRefresh())
                            .changes()
                            .orElseThrow()))
                    .containsExactly(
                            List.of("a", new BigDecimal("100.50"), "delete"),
                            List.of("b", new BigDecimal("0.25"), "insert"));
        }
    }
}
