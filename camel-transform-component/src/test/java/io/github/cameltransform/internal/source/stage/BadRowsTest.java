package io.github.cameltransform.internal.source.stage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.Recipes;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.source.stage.DamagedOrders.Kind;
import io.github.cameltransform.internal.support.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Every row that was read is in the table's input or in the problems, once. */
class BadRowsTest {
    private static final String COLUMNS = "id:string at:integer qty:integer price:decimal day:date";
    private static final RunOptions ONCE = RunOptions.defaults().withoutVerification();

    @ParameterizedTest
    @EnumSource
    void everyRowIsKeptOrListed(Kind kind) throws IOException {
        Random random = new Random(kind.name().hashCode());
        // In memory, and then large enough to be staged on disk or read where it lies.
        for (int rows : List.of(1, 5, 40, 40, 40, 4_000)) {
            DamagedOrders orders = new DamagedOrders(kind, rows, 0.15, random);
            assertAccounted(orders, rows, run(orders.source(), orders.data(), ONCE));
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "0, 2", "0.00005, 1", "0.01, 1", "0.01, 2", "1, 1"})
    void aFileThatIsScannedBesideTheRunGivesTheSame(double damage, int threads) throws IOException {
        DamagedOrders orders = new DamagedOrders(Kind.CSV, 16_000, damage, new Random(threads));
        RunOptions options = RunOptions.defaults().withLimits(Limits.defaults().withThreads(threads));
        assertAccounted(orders, 16_000, run(orders.source(), orders.data(), options));
    }

    @ParameterizedTest
    @EnumSource
    void withoutRejectTheFirstFaultFailsTheRun(Kind kind) throws IOException {
        DamagedOrders orders = new DamagedOrders(kind, 3_000, 0.001, new Random(3));
        Map<String, Object> source = orders.source();
        source.remove("on_bad_row");
        SourceData data = orders.data();
        TransformError error = Recipes.errorOf(() -> run(source, data, ONCE));
        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        assertThat(error.line()).contains((Long) orders.problems.get(0).get(0));
    }

    @Test
    void aGoodValueThatOnlyOurReaderCanReadIsKept() {
        String csv = "id;qty;price;day\n" + "a;1;1;1.1.2024\n".repeat(80_000) + "b;x;1;\nc;1;1,5e1;\n";
        Table table = run(source(), SourceData.text(csv), ONCE);
        assertThat(Recipes.text(table)).endsWith("c,80003,1,15.00,\n");
        assertThat(table.problems().orElseThrow().rowCount()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"1", "80000"})
    void aCutFileStillFails(int rows) {
        String csv = "id;qty;price;day\n" + "a;1;1;1.1.2024\n".repeat(rows);
        assertThat(refusal(source(), (csv + "b;1").getBytes(UTF_8))).contains("line " + (rows + 2), "cut short");
        assertThat(refusal(source(), (csv + "b;1\n\"c;1;1;\n").getBytes(UTF_8))).contains("quote is not closed");
        assertThat(refusal(source(), (csv + "b;1\né;1;1;\n").getBytes(StandardCharsets.ISO_8859_1)))
                .contains("not in the encoding");
        Map<String, Object> ndjson = Map.of("name", "t", "format", "ndjson", "on_bad_row", "reject");
        assertThat(refusal(ndjson, ("{\"a\":1}\n".repeat(rows) + "{\"a\":").getBytes(UTF_8)))
                .contains("cut short");
        assertThat(refusal(ndjson, "{\"a\":1}\n".repeat(rows).getBytes(StandardCharsets.UTF_16LE)))
                .contains("encoding");
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "NDJSON", "XML", "XLSX", "PARQUET"})
    void theProblemsOfACollectionNameTheirPages(Kind kind) throws IOException {
        Random random = new Random(5);
        List<DamagedOrders> pages =
                List.of(new DamagedOrders(kind, 30, 0.2, random), new DamagedOrders(kind, 20, 0.2, random));
        ByteArrayOutputStream zip = new ByteArrayOutputStream();
        List<List<Object>> expected = new ArrayList<>();
        try (ZipOutputStream entries = new ZipOutputStream(zip)) {
            for (DamagedOrders page : pages) {
                String name = "p" + pages.indexOf(page);
                entries.putNextEntry(new ZipEntry(name));
                page.data().opener().orElseThrow().open().transferTo(entries);
                page.problems.forEach(problem -> expected.add(List.of(name, problem.get(0), problem.get(4))));
            }
        }
        Map<String, Object> source = pages.get(0).source();
        source.putAll(Map.of("kind", "collection", "entry", "p*"));
        Table table = run(source, SourceData.bytes(zip.toByteArray()), ONCE);
        assertThat(cells(table.problems().orElseThrow(), "page", "line", "row")).isEqualTo(expected);
        assertThat(Recipes.rows(table))
                .containsExactlyInAnyOrderElementsOf(
                        pages.stream().flatMap(page -> page.good.stream()).toList());
    }

    @Test
    void parquetPagesMayHaveTheColumnInAnyTypeThatHoldsItsValues() {
        List<SourceData> pages = List.of(
                parquet(
                        "select 'a' as id, 1 as qty, 1.5 as price, date '2024-03-01' as day",
                        "id:string qty:integer price:decimal day:date"),
                parquet(
                        "from (values ('b', 2.0::double, 0.1::double, timestamptz '2024-03-02'), ('c', 2.5, 0.125, timestamptz '2024-03-02 10:00:00')) v(id, qty, price, day)",
                        "id:string qty:float price:float day:timestamp"));
        Map<String, Object> source = source();
        source.putAll(Map.of("kind", "collection", "format", "parquet"));
        Table table = run(source, SourceData.pages(pages), RunOptions.defaults());
        assertThat(Recipes.text(table)).endsWith("a,1,1,1.50,2024-03-01\nb,1,2,0.10,2024-03-02\n");
        assertThat(cells(table.problems().orElseThrow(), "line", "column"))
                .containsExactly(List.of(2L, "day"), List.of(2L, "price"), List.of(2L, "qty"));
        assertThat(counts(table, 0)).isEqualTo("3 read, 1 rejected");
    }

    @ParameterizedTest
    @CsvSource({"n, file", "n, collection", "text, file", "text, collection"})
    void theRowsOfALargeParquetFileKeepTheirNumbersOnTwoThreads(String typed, String kind) {
        SourceData data = parquet(
                "select n, if(n = 200000, 'x', n::varchar) as text from range(1, 300001) r(n)",
                "n:integer text:string");
        Table table = Recipes.select(
                        "select count(*) as fitting from t where n::int = \"at\" and try_cast(text as int) = n::int and n::int > 9",
                        "fitting:integer")
                .source(Map.of(
                        "name",
                        "t",
                        "kind",
                        kind,
                        "format",
                        "parquet",
                        "types",
                        Map.of(typed, "integer"),
                        "line_column",
                        "at",
                        "on_bad_row",
                        "reject"))
                .run(ONCE.withLimits(Limits.defaults().withThreads(2)).withData(data));
        assertThat(Recipes.rows(table)).containsExactly(List.of(299_990L));
        assertThat(counts(table, 0)).isEqualTo("300000 read, " + (typed.equals("n") ? 0 : 1) + " rejected");
    }

    @Test
    void everySourceIsCountedOnceARecipeHasProblemsAndOtherwiseNone() {
        Recipes recipe = Recipes.select("select 1 as n", "n:integer")
                .source("large")
                .source(Map.of("name", "stored", "format", "parquet"))
                .source(Map.of(
                        "name", "cut", "format", "fixed", "fixed", Map.of("columns", Map.of("a", "1", "b", "2"))))
                .source(Map.of("name", "inline", "rows", List.of(Map.of("a", 1))))
                .source(Map.of("name", "absent", "optional", true, "columns", List.of("a")));
        RunOptions options = ONCE.withSource("large", SourceData.text("a,b\n" + "1,2\n\n".repeat(300_000)))
                .withSource("stored", parquet("from range(7) r(n)", "n:integer"))
                .withSource("cut", SourceData.text("12\n".repeat(50_000)));
        assertThat(recipe.run(options).runRecord().toJson()).doesNotContain("rows_read");
        Table table = recipe.member("max_rejected", 0).run(options);
        assertThat(IntStream.range(0, 5).mapToObj(i -> counts(table, i)))
                .containsExactlyElementsOf(Stream.of(300_000, 7, 50_000, 1, 0)
                        .map(rows -> rows + " read, 0 rejected")
                        .toList());
    }

    @Test
    void javaRowsThatDifferOnlyInABadOneAreOtherData() {
        Map<String, Object> source = Map.of("name", "t", "types", Map.of("n", "integer"), "on_bad_row", "reject");
        assertThat(Stream.of("x", "y")
                        .map(bad -> Recipes.select("from t", "n:integer")
                                .source(source)
                                .run(ONCE.withData(SourceData.rows(List.of(Map.of("n", 1), Map.of("n", bad))))))
                        .map(table -> Json.parse(table.runRecord().toJson()).path("fingerprint")))
                .doesNotHaveDuplicates();
    }

    @Test
    void checkLineageAndTestsNeedNoData() {
        Map<String, Object> source = source();
        source.putAll(Map.of("columns", List.of("id", "qty")));
        Recipes recipe = Recipes.select("from t", COLUMNS)
                .source(source)
                .member(
                        "tests",
                        List.of(
                                Map.of(
                                        "name",
                                        "bad rows go",
                                        "given",
                                        Map.of(
                                                "t",
                                                List.of(
                                                        Map.of("id", "a", "price", "2,5"),
                                                        Map.of("id", "b", "qty", "x"))),
                                        "expect",
                                        List.of(Map.of("id", "a", "price", "2.50"))),
                                Map.of(
                                        "name",
                                        "lines are given",
                                        "given",
                                        Map.of("t", List.of(Map.of("id", "a", "at", 70))),
                                        "expect",
                                        List.of(Map.of("at", 70)))));
        assertThat(Recipes.ENGINE.test(recipe.recipe(), ONCE).passed()).isTrue();
        assertThat(Recipes.ENGINE.check(recipe.recipe(), ONCE).problems()).isEmpty();
        assertThat(Recipes.ENGINE.lineage(recipe.recipe(), ONCE).toJson()).contains("t.at", "t.price");
        assertThat(Recipes.ENGINE
                        .check(recipe.columns("qty:string").recipe(), ONCE)
                        .problems())
                .extracting(TransformError::code)
                .containsExactly(ErrorCode.TRANSFORM_COLUMN_TYPE_MISMATCH);
    }

    private static Map<String, Object> source() {
        return new DamagedOrders(Kind.CSV, 0, 0, new Random(0)).source();
    }

    private static SourceData parquet(String sql, String columns) {
        return SourceData.bytes(Recipes.bytes(Recipes.select(sql, columns).run(ONCE.withFormat(TableFormat.PARQUET))));
    }

    private static Table run(Map<String, Object> source, SourceData data, RunOptions options) {
        return Recipes.select("from t", COLUMNS).source(source).run(options.withData(data));
    }

    private static String refusal(Map<String, Object> source, byte[] bytes) {
        return Recipes.errorOf(() -> run(source, SourceData.bytes(bytes), ONCE)).detail();
    }

    private static void assertAccounted(DamagedOrders orders, int rows, Table table) {
        assertSame(Recipes.rows(table), orders.good);
        assertSame(cells(table.problems().orElseThrow(), "line", "column", "value", "problem", "row"), orders.problems);
        assertThat(counts(table, 0)).isEqualTo(rows + " read, " + (rows - orders.good.size()) + " rejected");
        assertThat(table.runRecord().toJson().contains("rejected; the problems table"))
                .isEqualTo(!orders.problems.isEmpty());
    }

    /** Row by row, so that a failure shows one. */
    private static void assertSame(List<List<Object>> actual, List<List<Object>> expected) {
        for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
            assertThat(actual.get(i)).isEqualTo(expected.get(i));
        }
        assertThat(actual.size()).isEqualTo(expected.size());
    }

    private static String counts(Table table, int source) {
        JsonNode counts = Json.parse(table.runRecord().toJson()).path("sources").path(source);
        return counts.path("rows_read") + " read, " + counts.path("rows_rejected") + " rejected";
    }

    private static List<List<Object>> cells(Table table, String... columns) {
        List<List<Object>> rows = new ArrayList<>();
        table.forEach(row -> rows.add(Stream.of(columns).<Object>map(row::get).toList()));
        return rows;
    }
}
