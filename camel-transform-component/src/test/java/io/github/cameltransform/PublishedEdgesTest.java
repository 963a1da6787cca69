package io.github.cameltransform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables that remember, when they are empty, lose rows, or have several publishers at once. */
class PublishedEdgesTest {
    private static final String COLUMNS =
            "grain: [k], columns: [{name: k, type: string}, {name: v, type: decimal}, {name: p, type: string}]";

    @TempDir
    Path directory;

    private static Recipe recipe(String type, String... tables) {
        return Recipe.of("""
                sources: [{name: t}]
                clock: pinned
                transform: {engine: duckdb_sql, steps: [{step_id: s, sql: "select k::varchar as k, v::%s as v, p::varchar as p from t"}]}
                tables: [%s]
                """.formatted(
                        type,
                        Stream.of(tables)
                                .map(table -> "{" + COLUMNS + ", name: " + table + "}")
                                .collect(joining(", "))));
    }

    private static RunOptions data(String rows) {
        return RunOptions.defaults().withData(SourceData.text("k,v,p\n" + rows.replace(' ', '\n')));
    }

    private Table send(Recipe recipe, RunOptions options) {
        return Recipes.ENGINE.runAll(recipe, options.withPublishTo(directory)).table("x");
    }

    private static String rows(Table table) {
        return Recipes.rows(table).toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            XLSX    | mode: append, changes: true
            PARQUET | mode: history
            JSON    | mode: replace_partitions, partition_by: [p], changes: true
            """)
    void emptyBatchesStartATableAndReplay(TableFormat format, String members) {
        Recipe recipe = recipe("decimal(3,1)", "x, " + members);
        assertThat(send(recipe, data("").withFormat(format))).isEmpty();
        byte[] record = send(recipe, data("a,1,n").withFormat(format))
                .runRecord()
                .toJson()
                .getBytes(UTF_8);
        assertThat(Recipes.ENGINE.replay(new ByteArrayInputStream(record), data("a,1,n")))
                .hasSize(1);
        Table last = send(recipe, data("").withFormat(format).withBatchId("empty"));
        assertThat(last).hasSize(1);
        assertThat(last.runRecord().changed()).isEqualTo(members.contains("history"));
        assertThat(Recipes.ENGINE.replay(
                        new ByteArrayInputStream(last.runRecord().toJson().getBytes(UTF_8)), data("")))
                .isEmpty();
    }

    @Test
    void aKeyMovesBetweenPartitionsAndItsDeletionOutlastsAWiderDecimal() {
        String table = "x, mode: upsert, partition_by: [p], changes: true, newest_by: v, delete_when: p = 'gone'";
        send(recipe("decimal(3,1)", table), data("a,1,n"));
        assertThat(rows(send(recipe("decimal(3,1)", table), data("a,2,s").withBatchId("move"))))
                .isEqualTo("[[a, 2.0, s]]");
        assertThat(directory.resolve("x/p=n")).doesNotExist();
        assertThat(send(recipe("decimal(3,1)", table), data("a,2.5,gone"))).isEmpty();
        Recipe wider = recipe("decimal(3,2)", table);
        assertThat(send(wider, data("a,2.49,n"))).isEmpty();
        assertThat(rows(send(wider, data("a,2.5,n")))).isEqualTo("[[a, 2.50, n]]");
        assertThat(rows(send(wider, data("a,2,s").withBatchId("move")).changes().orElseThrow()))
                .isEqualTo("[[a, 2.0, s, update]]");
    }

    @Test
    void publishersOfOverlappingTablesLoseNoBatch() {
        List<Recipe> recipes = List.of(
                recipe("decimal(3,1)", "x, mode: append", "y, mode: append"),
                recipe("decimal(3,1)", "y, mode: append", "w, mode: upsert", "x, mode: append"));
        Stream<CompletableFuture<Table>> runs = IntStream.range(0, 6)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> send(
                                recipes.get(i % 3 % 2),
                                data("a," + i % 3 + ",n").withBatchId("id" + i % 3)),
                        work -> new Thread(work).start()));
        assertThat(runs.toList())
                .filteredOn(run -> run.join().runRecord().changed())
                .hasSize(3);
        assertThat(List.of("x.csv", "y.csv"))
                .allSatisfy(
                        name -> assertThat(directory.resolve(name)).hasContent("k,v,p\na,0.0,n\na,1.0,n\na,2.0,n\n"));
    }

    @Test
    void anAnswerKeepsItsPartitionsWhenALaterRunReplacesThem() {
        Recipe recipe = recipe("decimal(3,1)", "x, mode: append, partition_by: [p]");
        send(recipe, data("a,1,n"));
        Table earlier = send(recipe, data("b,2,s"));
        send(recipe, data("c,3,n"));
        assertThat(rows(earlier)).isEqualTo("[[a, 1.0, n], [b, 2.0, s]]");
    }
}
