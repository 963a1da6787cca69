package io.github.cameltransform;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TestReport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecipeTestsTest {
    private static final TransformEngine ENGINE = Recipes.ENGINE;

    @Test
    void theReportPairsRowsAndPointsAtTheCellsThatDiffer() {
        TestReport report = test("{name: t}", "select site, n::int * 2 as n from t", "site:string n:integer", """
                - {name: in any order, given: {T: [{site: a, n: 1}, {site: b, n: 2}]}, expect: [{N: 4}, {N: 2}]}
                - name: wrong
                  given: {t: [{site: a, n: 1}, {site: "", n: 20}, {site: "NULL", n: 3}, {site: c, n: 4}]}
                  expect: [{site: a, n: 2}, {site: a, n: 2}, {n: 41}, {site: c, n: 8}]
                """);

        assertThat(report).hasToString("""
                ok    in any order
                FAIL  wrong
                      expected 4 rows and got 4: 2 missing (-), 2 unexpected (+)
                         site    n
                      -  a       2
                      -  NULL    41
                      +  NULL    40
                                 ^^
                      +  "NULL"  6
                1 passed, 1 failed""");
        assertThatThrownBy(report::assertPassed)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("FAIL  wrong");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1.50                              | decimal   | 1.5                       | 1.51
            12345678901234567890.1            | decimal   | 12345678901234567890.10   | 12345678901234567890.2
            '007'                             | string    | 007                       | 7
            ''                                | string    | ""                        | null
            'a '                              | string    | "a "                      | a
            null::int                         | integer   | null                      | 0
            'nan'::double                     | float     | NaN                       | 0
            true                              | boolean   | true                      | false
            date '2024-03-01'                 | date      | 2024-03-01                | 2024-01-03
            timestamptz '2024-03-01 10:00:00' | timestamp | 2024-03-01T11:00:00+01:00 | 2024-03-01 11:00:00
            '{"a":1.0,"b":[1,2]}'             | json      | {b: [1, 2], a: 1}         | {a: 1, b: [2, 1]}
            """)
    void valuesCompareByTheirColumnsType(String value, String type, String equal, String other) {
        TestReport report = test("", "select " + value + " as v", "v:" + type, """
                - {name: equal, expect: [{v: %s}]}
                - {name: other, expect: [{v: %s}]}
                """.formatted(equal, other));

        assertThat(report.toString()).startsWith("ok    equal\nFAIL  other\n      expected 1 row");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            path: no.csv, csv: {nulls: [M], skip: 3}            | [{a: M}]             | a is null
            path: no.json                                       | [{a: ""}]            | a = ''
            columns: [a, b]                                     | [{a: 1.10}]          | a = '1.10' and b is null
            binding: typed, csv: {decimal_separator: ","}       | [{a: "1,5"}]         | a = 1.5
            binding: typed, path: no.parquet                    | [{a: 2024-03-01}]    | typeof(a) = 'DATE'
            binding: typed                                      | [{a: {x: [1]}}]      | a.x[1] = 1
            path: no.csv                                        | [{a: {x: 1}, b: ""}] | (a ->> 'x') = '1' and b is null
            columns: [a]                                        | [{a: 1, b: 2}]       | b = '2'
            kind: stream                                        | [{message: {x: 1}}]  | (message ->> 'x') = '1' and epoch is null
            kind: collection, glob: "*.csv"                     | [{a: 1, page_id: p}] | page_id = 'p' and page_url is null
            """)
    void givenRowsAreReadAsTheSourcesOwnWouldBe(String source, String rows, String holds) {
        test(
                        "{name: t, " + source + "}",
                        "select " + holds + " as v from t",
                        "v:boolean",
                        "- {name: it, given: {t: " + rows + "}, expect: [{v: true}]}")
                .assertPassed();
    }

    @Test
    void anExpectedTimestampIsNeverRounded() {
        assertThat(test("", "select timestamptz '2024-03-01' as v", "v:timestamp", """
                - {name: zeros, expect: [{v: "2024-03-01T00:00:00.000000000Z"}]}
                - {name: finer, expect: [{v: "2024-03-01T00:00:00.000000999Z"}]}
                """)
                        .toString())
                .containsSubsequence("ok    zeros", "FAIL  finer", "only microseconds");
    }

    @Test
    void anErrorFailsOnlyItsOwnTest() {
        TestReport report = test(
                "{name: t, columns: [n]}, {name: k, rows: [{k: 10}]}",
                "select n::int * k::int as n from t, k",
                "n:integer",
                """
                - {name: a bad row, given: {t: [{n: x}]}, expect: []}
                - {name: no data, expect: []}
                - {name: a misspelt column, given: {t: []}, expect: [{m: 1}]}
                - {name: a bad value, given: {t: []}, expect: [{n: one}]}
                - {name: a check on rows, given: {t: [{n: 0}]}, expect: [{n: 0}]}
                - {name: a misspelt given column, given: {t: [{nn: 1}]}, expect: [{n: null}]}
                - {name: no rows, given: {t: []}, expect: []}
                - {name: rejects and row counts, given: {t: [{n: 1}, {n: 99}]}, expect: [{n: 10}]}
                checks: [row_count > 1000, n <> 0, {assert: n < 100, on_failure: reject}]
                """);

        assertThat(report.toString())
                .containsSubsequence(
                        "CONVERSION_ERROR",
                        "under the test's given",
                        "The nearest is n",
                        "holds a whole number",
                        "TRANSFORM_CHECK_FAILED",
                        "given names nn",
                        "ok    no rows",
                        "ok    rejects",
                        "2 passed, 6 failed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []                                                 | has no tests
            [{name: a}]                                        | lacks the member expect
            [{name: a, expect: }]                              | must be a list
            [{name: a, given: {u: []}, expect: []}]            | gives u, which is no source
            [{name: a, expect: []}, {name: a, expect: []}]     | repeats the name a
            """)
    void whatCannotBeRunIsNoPass(String tests, String cause) {
        assertThat(Recipes.errorOf(() -> test("{name: t}", "select 1 as n", "n:integer", " " + tests))
                        .detail())
                .contains(cause);
    }

    private static TestReport test(String sources, String sql, String columns, String tests) {
        String declared = Stream.of(columns.split(" "))
                .map(column -> "{name: " + column.replace(":", ", type: ") + "}")
                .collect(joining(", "));
        return ENGINE.test(Recipe.of("""
                sources: [%s]
                transformation:
                  - name: result
                    sql: |
                      %s
                table: {columns: [%s]}
                tests:
                %s
                """.formatted(sources, sql, declared, tests)), RunOptions.defaults());
    }
}
