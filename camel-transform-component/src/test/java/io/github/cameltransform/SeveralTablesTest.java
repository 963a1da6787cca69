package io.github.cameltransform;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.RunResult;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SeveralTablesTest {
    private static final Recipe ORDERS = Recipe.of("""
            sources: [{name: t}]
            transform:
              engine: duckdb_sql
              steps:
                - {step_id: clean, sql: "select id::bigint as id, sku from t"}
                - {step_id: heads, sql: "select distinct id from clean where id < 100"}
            tables:
              - {name: orders, mode: upsert, grain: [id], columns: [{name: id, type: integer}], checks: [{assert: id > 0, on_failure: reject}]}
              - name: lines
                from: clean
                partition_by: [sku]
                columns: [{name: id, type: integer}, {name: sku, type: string}]
                checks: [{assert: id in (select id from orders), on_failure: reject}, row_count <= (select 2 * count(*) from orders)]
            tests:
              - {name: heads, table: orders, given: {t: [{id: 1, sku: a}, {id: 1, sku: b}]}, expect: [{id: 1}]}
              - {name: lines, table: lines, given: {t: [{id: 1, sku: b}, {id: 0, sku: a}]}, expect: [{id: 1, sku: b}]}
            """);

    @TempDir
    Path directory;

    private static RunOptions data(String rows) {
        return RunOptions.defaults().withData(SourceData.text("id,sku\n" + rows.replace(' ', '\n') + "\n"));
    }

    private static Recipe partitioned(String sql) {
        return Recipes.select(sql, "k:string")
                .member(
                        "table",
                        Map.of(
                                "partition_by",
                                List.of("k"),
                                "columns",
                                List.of(Map.of("name", "k", "type", "string"), Map.of("name", "n", "type", "integer"))))
                .recipe();
    }

    @Test
    void eachTableAndPartitionIsATableAndChecksReadAcrossThem() {
        RunResult result = Recipes.ENGINE.runAll(ORDERS, data("2,b 1,b 1,a 0,a"));
        assertThat(result.tables())
                .map(table -> table.path() + " " + Recipes.text(table))
                .containsExactly(
                        "orders.csv id\n1\n2\n",
                        "lines/sku=a/part.csv id,sku\n1,a\n",
                        "lines/sku=b/part.csv id,sku\n1,b\n2,b\n");
        assertThat(Recipes.text(result.table("LINES"))).isEqualTo("id,sku\n1,a\n1,b\n2,b\n");
        assertThat(result.table("lines").rejects().orElseThrow()).hasSize(1);
        assertThat(result.single()).isEmpty();
        assertThat(Recipes.errorOf(() -> Recipes.ENGINE.run(ORDERS, data("1,a")))
                        .detail())
                .contains("runAll");
    }

    @Test
    void aKnownIdHoldsForTheReplacedTableToo() {
        for (String batch : List.of("1,a", "2,b", "1,a")) {
            Recipes.ENGINE.runAll(ORDERS, data(batch).withPublishTo(directory).withBatchId(batch));
        }
        assertThat(directory.resolve("orders.csv")).hasContent("id\n1\n2\n");
        assertThat(directory.resolve("lines").toFile().list()).containsExactly("sku=b");
    }

    @Test
    void noTableIsPublishedUnlessAllAre() {
        assertThat(Recipes.errorOf(() -> Recipes.ENGINE.runAll(
                                ORDERS, data("1,a 1,b 1,c").withPublishTo(directory)))
                        .code())
                .isEqualTo(ErrorCode.TRANSFORM_CHECK_FAILED);
        assertThat(Recipes.errorOf(() -> Recipes.ENGINE.runAll(
                                ORDERS, data("1,a").withPublishTo(directory).withAllowedTables(List.of("orders"))))
                        .detail())
                .contains("table lines may not");
        assertThat(directory.toFile().list()).allMatch(name -> name.endsWith(".lock"));
    }

    @Test
    void aSharedStepIsComputedOnceAndBlamedByName() {
        AtomicInteger calls = new AtomicInteger();
        try (TransformEngine engine = TransformEngine.builder()
                .function(new UnaryFunction("counted", ColumnType.STRING, true, value -> {
                    calls.incrementAndGet();
                    return value;
                }))
                .build()) {
            engine.runAll(
                    Recipe.of(ORDERS.text().replace("id::bigint", "counted(id)::bigint")),
                    data("1,a 2,b 3,c").withoutVerification());
        }
        assertThat(calls).hasValue(3);
        assertThat(Recipes.errorOf(() -> Recipes.ENGINE.runAll(ORDERS, data("x,a")))
                        .step())
                .contains("clean");
    }

    @Test
    void sharingAStepDoesNotChangeATablesParquet() {
        String head = """
        sources: [{name: t}]
        transform: {engine: duckdb_sql, steps: [{step_id: s, sql: "select id::bigint as id, sku from t"}]}
        tables:
          - {name: ids, columns: [{name: id, type: integer}]}
        """;
        RunOptions options = data("1,a 2,b").withFormat(TableFormat.PARQUET);
        RunResult both = Recipes.ENGINE.runAll(
                Recipe.of(head + "  - {name: skus, columns: [{name: sku, type: string}]}"), options);
        assertThat(both.table("ids").sha256())
                .isEqualTo(Recipes.ENGINE
                        .runAll(Recipe.of(head), options)
                        .table("ids")
                        .sha256());
    }

    @Test
    void testsAndLineageNameTheirTables() {
        Recipes.ENGINE.test(ORDERS, RunOptions.defaults()).assertPassed();
        assertThat(Recipes.ENGINE.lineage(ORDERS, data("1,a")).columns())
                .containsExactly(
                        Map.entry("orders.id", List.of("t.id")),
                        Map.entry("lines.id", List.of("t.id")),
                        Map.entry("lines.sku", List.of("t.sku")));
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "PARQUET", "XLSX"})
    void aPartitionsBytesDoNotDependOnTheOthers(TableFormat format) {
        String rows = "select (range % 12)::varchar as k, nullif(range, 0) as n from range("
                + (format == TableFormat.PARQUET ? 300_000 : 100) + ")";
        RunOptions options = RunOptions.defaults().withFormat(format).withoutVerification();
        Table partition =
                Recipes.ENGINE.runAll(partitioned(rows), options).tables().get(11);
        Table alone = Recipes.ENGINE
                .runAll(partitioned(rows + " where k = '9'"), options)
                .tables()
                .get(0);
        assertThat(Recipes.bytes(partition)).isEqualTo(Recipes.bytes(alone));
        assertThat(Recipes.rows(partition)).isEqualTo(Recipes.rows(alone));
    }

    @Test
    void duckDbReadsTheFolderAsItIs() throws SQLException {
        String values =
                "select k, 1 as n from unnest(['../x', 'a b/é~*+%', '', '__HIVE_DEFAULT_PARTITION__', null]) v(k)";
        Recipes.ENGINE.runAll(
                partitioned(values),
                RunOptions.defaults().withPublishTo(directory).withFormat(TableFormat.PARQUET));
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckdb.createStatement()) {
            statement.execute("copy (" + values + ") to '" + directory.resolve("theirs")
                    + "' (format parquet, partition_by (k))");
            ResultSet count = statement.executeQuery("select count(*) from '" + directory + "/table/*/*.parquet'");
            assertThat(count.next() ? count.getInt(1) : 0).isEqualTo(5);
        }
        assertThat(directory.resolve("table").toFile().list())
                .containsExactlyInAnyOrder(directory.resolve("theirs").toFile().list());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            unnest(['É', 'é'])                                  | TRANSFORM_CHECK_FAILED   | differ only in case
            repeat('x', 254)                                    | TRANSFORM_LIMIT_EXCEEDED | longer than 255 bytes
            unnest(range(10001))::varchar                       | TRANSFORM_LIMIT_EXCEEDED | more than 10000 partitions
            """)
    void partitionsThatNoDiskCouldHoldFailTheRun(String value, ErrorCode code, String words) {
        TransformError error = Recipes.errorOf(
                () -> Recipes.ENGINE.runAll(partitioned("select " + value + " as k, 1 as n"), RunOptions.defaults()));
        assertThat(error.code()).isEqualTo(code);
        assertThat(error.detail()).contains(words);
    }

    @Test
    void onlyChangedPartitionsAreWrittenAndOnlyOurFilesRemoved() throws IOException {
        RunOptions options = RunOptions.defaults().withPublishTo(directory);
        Recipes.ENGINE.runAll(partitioned("from (values ('a', 1), ('b', 2), ('c', 3), ('d', 4)) v(k, n)"), options);
        Object before = Files.getAttribute(directory.resolve("table/k=a/part.csv"), "fileKey");
        Files.writeString(directory.resolve("table/k=c/notes.txt"), "mine");
        Recipe next = partitioned("from (values ('a', 1), ('b', 5)) v(k, n)");
        Recipes.ENGINE.runAll(next, options);

        assertThat(Files.getAttribute(directory.resolve("table/k=a/part.csv"), "fileKey"))
                .isEqualTo(before);
        assertThat(directory.resolve("table").toFile().list()).containsExactlyInAnyOrder("k=a", "k=b", "k=c");
        assertThat(directory.resolve("table/k=c").toFile().list()).containsExactly("notes.txt");
        RunResult unchanged = Recipes.ENGINE.runAll(next, options);
        assertThat(unchanged.table("table").runRecord().changed()).isFalse();
        assertThat(Recipes.text(unchanged.table("table"))).isEqualTo("k,n\na,1\nb,5\n");
    }
}
