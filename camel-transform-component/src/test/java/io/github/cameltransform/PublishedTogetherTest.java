package io.github.cameltransform;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.RunResult;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables of one recipe that stand differently to a batch, and batches that are known by little. */
class PublishedTogetherTest {
    private static final String COLUMNS = "grain: [k], columns: [{name: k, type: string}, {name: v, type: integer}]";

    @TempDir
    Path directory;

    /** Each table is its name, and then its other members. */
    private static Recipe recipe(String... tables) {
        return Recipe.of("""
                sources: [{name: t}]
                clock: pinned
                transform: {engine: duckdb_sql, steps: [{step_id: s, sql: "select k, v::int as v from t"}]}
                tables: [%s]
                """.formatted(Stream.of(tables)
                .map(table -> "{" + COLUMNS + ", name: " + table + "}")
                .collect(joining(", "))));
    }

    private RunOptions batch(String rows) {
        return RunOptions.defaults()
                .withPublishTo(directory)
                .withData(SourceData.text("k,v\n" + rows.replace(' ', '\n') + "\n"));
    }

    private static RunResult send(Recipe recipe, RunOptions options) {
        return Recipes.ENGINE.runAll(recipe, options);
    }

    private static String lines(Table table) {
        return Recipes.text(table).lines().skip(1).collect(joining(" "));
    }

    @Test
    void aReplacedTableIsNotAppendedToItself() {
        send(recipe("x"), batch("a,1"));
        assertThat(Stream.of("a,1", "b,2", "a,1")
                        .map(rows -> lines(
                                send(recipe("x, mode: append"), batch(rows)).table("x"))))
                .containsExactly("a,1", "a,1 b,2", "a,1 b,2");
    }

    @Test
    void anIdThatOneTableHasForgottenIsKnownByAnother() {
        Recipe recipe = recipe("x, mode: append, keep_batches: 1", "y, mode: append");
        Stream.of("1", "2").forEach(id -> send(recipe, batch("a," + id).withBatchId(id)));
        assertThat(send(recipe, batch("a,1").withBatchId("1")).tables())
                .extracting(PublishedTogetherTest::lines)
                .containsExactly("a,1 a,2", "a,1 a,2");
    }

    @Test
    void aNewTableTakesAKnownBatchButNoStaleOne() {
        send(recipe("x, changes: true"), batch("a,2").withBatchId("2").withVersion("2"));
        Recipe both = recipe("x, changes: true", "y, changes: true");
        Table stale = send(both, batch("a,1").withBatchId("1").withVersion("1")).table("y");
        assertThat(stale.runRecord().stale()).isTrue();
        assertThat(stale).isEmpty();
        assertThat(directory.resolve("y.csv")).doesNotExist();
        assertThat(send(both, batch("a,2").withBatchId("2").withVersion("2")).tables())
                .extracting(table -> table.runRecord().changed())
                .containsExactly(false, true);
    }

    @Test
    void theLatestBatchCountsWithAnotherVersionOfItsPartitions() {
        Recipe recipe = recipe("x, mode: replace_partitions, partition_by: [k]");
        send(recipe, batch("b,0"));
        send(recipe, batch("b,0").withVersion("10"));
        assertThat(send(recipe, batch("b,0").withVersion("9"))
                        .table("x")
                        .runRecord()
                        .stale())
                .isTrue();
        assertThat(lines(send(recipe, batch("a,1 b,1").withVersion("5")).table("x")))
                .isEqualTo("a,1 b,0");
        assertThat(send(recipe, batch("a,1 b,1").withVersion("5")).table("x").batch())
                .isEmpty();
        assertThat(lines(send(recipe, batch("a,1 b,1").withVersion("11")).table("x")))
                .isEqualTo("a,1 b,1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"upsert", "replace"})
    void aFullRefreshWithoutAnIdGivesItsChangesAgain(String mode) {
        Recipe recipe = recipe("x, changes: true, mode: " + mode);
        send(recipe, batch("a,1"));
        RunOptions refresh =
                batch("b,2").withParameter("as_of", "2024-03-01T00:00:00Z").withFullRefresh();
        for (int i = 0; i < 2; i++) {
            assertThat(lines(send(recipe, refresh).table("x").changes().orElseThrow()))
                    .isEqualTo("a,1,delete b,2,insert");
        }
        assertThat(send(recipe, batch("b,2")).table("x").batch()).isEmpty();
    }

    @Test
    void aRepeatedFullRefreshStillMendsDamage() throws IOException {
        Recipe recipe = recipe("x, mode: upsert");
        send(recipe, batch("a,1").withBatchId("1").withFullRefresh());
        Files.setLastModifiedTime(Files.writeString(directory.resolve("x.csv"), "k,v\na,7\n"), FileTime.fromMillis(0));
        assertThat(lines(send(recipe, batch("a,1").withBatchId("1").withFullRefresh())
                        .table("x")))
                .isEqualTo("a,1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"replace", "upsert"})
    void aRowGoesWithTheRejectedRowThatItRefersTo(String mode) {
        Table lines = send(
                        recipe(
                                "lines, checks: [{assert: k in (select k from heads), on_failure: reject, column: k}]",
                                "heads, mode: " + mode + ", checks: [{assert: v > 0, on_failure: reject}]"),
                        batch("a,1 b,0"))
                .table("lines");
        assertThat(lines(lines)).isEqualTo("a,1");
        assertThat(lines.problems().orElseThrow())
                .extracting(row -> row.get("row"))
                .containsExactly("{\"k\":\"b\",\"v\":0}");
    }

    @Test
    void checksSeeOnlyTheOpenRowsOfAHistoryThatStays() {
        Stream.of("1", "2")
                .forEach(id -> send(recipe("x, mode: history"), batch("a," + id).withBatchId(id)));
        Recipe both = recipe("x, mode: history", "y, checks: ['(select count(*) from x) = 1']");
        assertThat(lines(send(both, batch("a,2").withBatchId("2")).table("y"))).isEqualTo("a,2");
    }
}
