package io.github.cameltransform;

import static io.github.cameltransform.Recipes.ENGINE;
import static io.github.cameltransform.Recipes.errorOf;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Dialect;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Row SQL where the values say little about their types: they are absent, NULL, mixed or sparse. */
class RowQueryTypingTest {

    private static RowQuery query(String dialect, String sql) {
        return RowQuery.of(sql).withDialect(Dialect.named(dialect));
    }

    private static String overFile(RowQuery query, String name, String text) {
        return Recipes.text(ENGINE.query(
                        query,
                        SourceData.text(text).withFileName(name),
                        RunOptions.defaults().withFormat(TableFormat.NDJSON)))
                .strip();
    }

    private static List<Map<String, Object>> overRows(RowQuery query, List<?> rows) {
        return ENGINE.query(query, rows, Limits.defaults());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            zeta   | coalesce(z, 0) + coalesce(o.z, 1) as x from dual           | {"z":null,"o":{"z":null}} | {"x":1}
            duckdb | coalesce(sum(z), 0) as x from dual where o.z > 0           | {"z":null,"o":{"z":null}} | {"x":0}
            duckdb | year(z) as x, month(o.z) as y from dual                    | {"z":null,"o":{"z":null}} | {"x":null,"y":null}
            duckdb | count(*) as x from dual, unnest(items)                     | {"items":null}            | {"x":0}
            duckdb | count(i.sku) as x from dual, unnest(items) u(i)            | {"items":null}            | {"x":0}
            duckdb | coalesce(o.n, 0) as x, o.k = 'a' as y, o from dual         | {"o":{}}                  | {"x":0,"y":null,"o":{}}
            zeta   | coalesce(o.n, 0) as x, o.k.l = 'a' as y, o from dual       | {"o":{}}                  | {"x":0,"y":null,"o":{}}
            duckdb | upper(v) as x from dual where v <> '5'                     | {"v":5},{"v":"x"}         | {"x":"X"}
            duckdb | * from dual                                                | {"v":[5,"x"]}             | {"v":[5,"x"]}
            zeta   | ifnull(a, 1) + coalesce(o.b, 2) as x from dual where c is null | {"o":{"a":1}}         | {"x":3}
            zeta   | cast(o.x as decimal(30,2)) as x from dual                  | {"o":{"x":12345678901234567.89,"X":"1 \\"2"}} | {"x":12345678901234567.89}
            zeta   | concat(o.x) as x from dual where o.x <> 's'                | {"o":{"x":"s"}},{"o":{"x":12345678901234567.89}} | {"x":"12345678901234567.89"}
            zeta   | mod(5.5, cast(2 as decimal(9,0))) as x, mod(1.9999999999, cast(2 as float)) < 2 as y from dual | {"a":1} | {"x":1.5,"y":true}
            zeta   | cast(array(a, 2) as json) as x, cast('[1]' as json) as y, hour('13:04') as z from dual | {"a":1} | {"x":[1,2],"y":[1],"z":13}
            zeta   | from_unixtime(a, 'HH:mmXXX x', 'Asia/Kolkata') as x, from_unixtime(a, 'X Z', 'UTC-8') as y, from_unixtime(a, 'X') as z from dual | {"a":0} | {"x":"05:30+05:30 +0530","y":"-08 -0800","z":"Z"}
            """)
    void javaRowsAndFilesAgree(String dialect, String sql, String rows, String answer) throws IOException {
        RowQuery query = query(dialect, "select " + sql);
        List<?> maps = Json.MAPPER.readValue("[" + rows + "]", List.class);

        assertThat(Json.MAPPER.writeValueAsString(overRows(query, maps))).isEqualTo("[" + answer + "]");
        assertThat(overFile(query, "rows.json", "[" + rows + "]")).isEqualTo(answer);
    }

    @Test
    void aHeaderAloneBindsAsNumbers() {
        assertThat(overFile(RowQuery.of("select sum(z + 1) as x from dual where z > 0"), "a.csv", "y,z\n"))
                .isEqualTo("{\"x\":null}");
    }

    @Test
    void whatWouldGiveAWrongAnswerIsRefused() {
        assertThat(errorOf(() -> overFile(
                                query("zeta", "select to_date(d, 'yyyy-dd-MM') from dual"), "a.csv", "d\n2024-03-04\n"))
                        .detail())
                .contains("already a DATE");
        assertThat(errorOf(() -> overFile(RowQuery.of("from dual"), "body", "[{\"a\":1,\"b\":2}]\n"))
                        .detail())
                .contains("inputFormat");
        assertThat(errorOf(() -> overRows(
                                RowQuery.of("from dual"),
                                List.of(Map.of("n", new BigDecimal("1e30")), Map.of("n", new BigDecimal("1e-30")))))
                        .detail())
                .contains("row 1", "more than 38 digits");
        assertThat(errorOf(() -> overRows(query("zeta", "select cast(s as int) from dual"), List.of(Map.of("s", "bo"))))
                        .detail())
                .endsWith("CONVERSION_ERROR: Not a valid INTEGER, for which TRY_CAST would give NULL: bo");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            duckdb | select a as x, b as X from dual
            zeta   | select a as x, b as X from dual
            zeta   | select date '2023-02-29' from dual
            zeta   | select time '10:61' from dual
            """)
    void aFaultInTheTextShowsWithoutRows(String dialect, String sql) {
        assertThat(errorOf(() -> ENGINE.vet(query(dialect, sql))).code()).isEqualTo(ErrorCode.TRANSFORM_PLAN_INVALID);
    }

    @Test
    void noRowsFitAnyQuery() {
        for (String list : List.of("* exclude (a)", "o.*", "year(o.d)")) {
            assertThat(overRows(RowQuery.of("select " + list + " from dual"), List.of()))
                    .isEmpty();
        }
    }

    @Test
    void nanosecondsGiveWayToADistantYear() {
        LocalDateTime near = LocalDateTime.of(2024, 1, 1, 0, 0);
        LocalDateTime far = LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_999);

        assertThat(overRows(RowQuery.of("from dual"), List.of(Map.of("t", near.withNano(1)), Map.of("t", far))))
                .containsExactly(Map.of("t", near), Map.of("t", far.withNano(999_999_000)));
    }

    @Test
    void sparseKeysAreData() {
        List<?> rows = IntStream.range(0, 400)
                .mapToObj(i -> Map.of("o", Map.of("k" + i, i)))
                .toList();

        assertThat(overRows(RowQuery.of("select o, coalesce(o.k8, 0) as n from dual where o.k7 = 7"), rows))
                .containsExactly(Map.of("o", Map.of("k7", 7), "n", 0));
    }

    @Test
    void aLongInListComparesDoubles() {
        String list = IntStream.range(-100, 100).mapToObj(i -> i + ".5").collect(joining(", "));

        assertThat(overRows(
                        query("zeta", "select d from dual where d in (" + list + ")"),
                        List.of(Map.of("d", -7.5), Map.of("d", 7.0), Map.of("d", Double.NaN))))
                .containsExactly(Map.of("d", -7.5));
    }

    @Test
    void aLargeFileIsTypedWhetherOrNotItIsPlain() {
        String rows = "n,s\n" + ("1," + "x".repeat(1000) + "\n").repeat(1100);
        for (String last : List.of(" 2 ,x\n", "2,x\r\n")) {
            assertThat(overFile(RowQuery.of("select sum(n) as x from dual"), "a.csv", rows + last))
                    .isEqualTo("{\"x\":1102}");
        }
    }
}
