package io.github.cameltransform;

import static io.github.cameltransform.Recipes.ENGINE;
import static io.github.cameltransform.Recipes.errorOf;
import static io.github.cameltransform.Recipes.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TestReport;
import io.github.cameltransform.api.TransformError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sources that are the same as another, and sources that may be absent. */
class SharedSourcesTest {
    @TempDir
    Path root;

    private static Recipe recipe(String sources, String value) {
        return Recipe.of("""
                sources: [%s]
                transform: {engine: duckdb_sql, steps: [{step_id: s, sql: "select (%s)::varchar as v"}]}
                table: {columns: [{name: v, type: string}]}
                """.formatted(sources, value));
    }

    private RunOptions options() {
        return RunOptions.defaults().withSourceRoot(root);
    }

    private RunOptions once(byte[] bytes) {
        InputStream stream = new ByteArrayInputStream(bytes);
        return options().withData(SourceData.stream(() -> stream));
    }

    @Test
    void oneStreamFeedsAChainAndReplays() {
        byte[] bytes = "a\nb\nc\n".getBytes(UTF_8);
        Recipe recipe = recipe(
                "{name: z, same_as: Y, csv: {skip: 1}}, {name: y, same_as: x, csv: {header: false}}, {name: x}",
                "select concat((select count(a) from x), (select count(*) from y), b) from z");
        Table table = ENGINE.run(recipe, once(bytes));
        assertThat(text(table)).isEqualTo("v\n23c\n");
        assertThat(ENGINE.replay(
                                new ByteArrayInputStream(
                                        table.runRecord().toJson().getBytes(UTF_8)),
                                once(bytes))
                        .sha256())
                .isEqualTo(table.sha256());
    }

    @Test
    void theEntryAndFormatAreInheritedUnlessStated() {
        byte[] zip = Zips.of("a.dat", "{\"a\": 1}", "b.csv", "b\n2\n");
        Recipe recipe = recipe(
                "{name: x, entry: a.dat, format: json}, {name: y, same_as: x, binding: typed}, {name: z, same_as: x, entry: b.csv}",
                "select x.a || (y.a + 4) || b from x, y, z");
        assertThat(text(ENGINE.run(recipe, once(zip)))).isEqualTo("v\n152\n");
    }

    @Test
    void dataOfItsOwnComesFirstAndAnErrorNamesTheReader() {
        Recipe recipe = recipe("{name: x}, {name: y, same_as: x, format: json}", "from y");
        RunOptions options = options().withData(SourceData.text("a\n1\n"));
        assertThat(errorOf(() -> ENGINE.run(recipe, options)).source()).contains("y");
        assertThat(text(ENGINE.run(recipe, options.withSource("y", SourceData.text("{\"a\": 2}")))))
                .isEqualTo("v\n2\n");
    }

    @Test
    void javaRowsAreSharedOnlyIfTheyCanBeReadAgain() {
        Recipe recipe = recipe("{name: x}, {name: y, same_as: x}", "from y");
        List<Map<String, Integer>> rows = List.of(Map.of("a", 1));
        assertThat(text(ENGINE.run(recipe, options().withData(SourceData.rows(rows)))))
                .isEqualTo("v\n1\n");
        Iterable<Map<String, Integer>> iterable = () -> rows.stream().limit(1).iterator();
        assertThat(errorOf(() -> ENGINE.run(recipe, options().withData(SourceData.rows(iterable))))
                        .detail())
                .contains("only once");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name: x, same_as: x}                                             | x -> x
            {name: w, same_as: x}, {name: x, same_as: y}, {name: y, same_as: x} | w -> x -> y -> x
            {name: x, same_as: y}                                             | y, which is no source
            {name: x, same_as: y, path: a.csv}, {name: y}                     | path and same_as
            {name: x, same_as: y}, {name: y, kind: collection, glob: a}       | Add kind: collection
            {name: x, optional: true}                                         | List them under columns
            {name: x, union_columns: true}                                    | Add kind: collection
            {name: x, rows: [], entry: a}                                     | rows and entry
            {name: x, rows: [], kind: collection}                             | Remove kind: collection
            """)
    void membersThatDoNotFitAreRefused(String sources, String cause) {
        TransformError error = errorOf(() -> ENGINE.run(recipe(sources, "1"), options()));
        assertThat(error.code()).isEqualTo(ErrorCode.RUN_RECIPE_INVALID);
        assertThat(error.detail()).contains(cause);
    }

    @Test
    void aTestsRowsReplaceOnlyTheSourceThatTheyAreGivenFor() throws IOException {
        Files.writeString(root.resolve("x.csv"), "a\nreal\n");
        String tests = "tests: [{name: t, given: {x: [{a: given}]}, expect: [{v: givenreal}]}]";
        Function<String, TestReport> test = x -> ENGINE.test(
                Recipe.of(recipe(x + ", {name: y, same_as: x}", "select x.a || y.a from x, y")
                                .text()
                        + tests),
                options());
        assertThat(test.apply("{name: x, path: x.csv}").passed()).isTrue();
        assertThat(test.apply("{name: x}").toString()).contains("source y has no data");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            binding: text                    | a
            path: none/x.csv                 | a
            path: empty.json                 | a
            path: x.zip, entry: a.csv        | a
            same_as: other                   | a
            kind: stream                     | message
            kind: collection                 | page_id
            kind: collection, glob: "*.csv"  | page_url
            kind: collection, glob: "no/*"   | a
            """)
    void anOptionalSourceWithoutDataIsEmpty(String members, String column) throws IOException {
        Files.write(root.resolve("x.zip"), Zips.of("b.csv", "a\n1\n"));
        Files.writeString(root.resolve("empty.json"), "");
        Recipe recipe = recipe(
                "{name: other, optional: true, columns: [a]}, {name: x, optional: true, columns: [a], " + members + "}",
                "select count(" + column + ") from x");
        Table table = ENGINE.run(recipe, options());
        assertThat(text(table)).isEqualTo("v\n0\n");
        assertThat(table.runRecord().toJson()).contains("\"absent\" : true");
    }

    @Test
    void anOptionalSourceIsStillHeldToTheRootAndToItsRecord() throws IOException {
        assertThat(errorOf(() -> ENGINE.run(
                                recipe("{name: x, optional: true, columns: [a], path: ../none.csv}", "1"), options()))
                        .detail())
                .contains("leaves the source root");
        byte[] record = ENGINE.run(recipe("{name: x, optional: true, columns: [a], path: x.csv}", "from x"), options())
                .runRecord()
                .toJson()
                .getBytes(UTF_8);
        assertThat(ENGINE.replay(new ByteArrayInputStream(record), options()).rowCount())
                .isEqualTo(1);
        Files.writeString(root.resolve("x.csv"), "a\n");
        assertThat(errorOf(() -> ENGINE.replay(new ByteArrayInputStream(record), options()))
                        .reason())
                .contains("SOURCE_DIFFERS");
    }

    @Test
    void theBodyGoesToAnOptionalSourceOnlyIfNoOtherNeedsIt() {
        RunOptions body = options().withData(SourceData.text("a\n1\n"));
        String optional = "{name: x, optional: true, columns: [a]}";
        assertThat(text(ENGINE.run(recipe(optional, "select count(*) from x"), body)))
                .isEqualTo("v\n1\n");
        assertThat(text(ENGINE.run(recipe(optional + ", {name: y}", "select count(*) from x"), body)))
                .isEqualTo("v\n0\n");
    }
}
