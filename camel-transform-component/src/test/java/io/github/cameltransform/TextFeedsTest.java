package io.github.cameltransform;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random tables, written as CSV and fixed-width in each way that the options describe, come back as they were. */
class TextFeedsTest {

    private static final TransformEngine ENGINE = TransformEngine.create();
    private static final List<String> FOR_CSV = List.of(
            "a", "0", "N", "é", "😀", ",", ";", "~", "~|~", "\"", "\\", " ", "\t", "\n", "\r\n", "\n#", "\nEND",
            "\u001a");
    private static final List<String> FOR_FIXED =
            List.of("a", "0", "b", "é", "😀", ",", "\"", "\\", "#", "\uFEFF", " ", "\t");

    @TempDir
    Path directory;

    @AfterAll
    static void close() {
        ENGINE.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {",", "\t", "~|~", " | ", "whitespace"})
    void quotedCells(String delimiter) throws IOException {
        List<List<String>> rows = table(400, FOR_CSV);
        String text = lines(
                rows,
                row -> row.stream()
                                .map(cell -> '"' + (cell == null ? "" : cell.replace("\"", "\"\"")) + '"')
                                .collect(joining(delimiter.replace("whitespace", " \t ")))
                        + "\n# a \"comment");
        String options = "csv: {names: [n, a, b], comment: '#', footer: END, delimiter: "
                + Json.MAPPER.valueToTree(delimiter) + "}";
        assertThat(read("t.csv", "header\n\n" + text + "END \"", options)).isEqualTo(rows);
    }

    @Test
    void escapedCells() throws IOException {
        List<List<String>> rows = table(2000, FOR_CSV);
        String text = lines(
                rows,
                row -> row.stream()
                        .map(cell -> cell == null
                                ? "\\N"
                                : cell.replaceAll("[\\\\,\" \t\n]", "\\\\$0").replace("\r", "\\r"))
                        .collect(joining(" , ")));
        assertThat(read("t.csv", "n,a,b\n" + text + "2000 rows\n\u001a", "csv: {escape: '\\', trim: true, footer: 1}"))
                .isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource({"50, text, x", "8000, text, x", "8000, typed, x", "8000, text, '\u001f.'"})
    void fixedWidth(int count, String binding, String filler) throws IOException {
        List<List<String>> rows = table(count, FOR_FIXED);
        rows.forEach(row -> row.replaceAll(cell -> cell == null || cell.isBlank() ? null : cell.strip()));
        String text = lines(
                rows,
                row -> "D" + padded(row.get(0)) + padded(row.get(1)) + filler.charAt(0)
                        + padded(row.get(2)).stripTrailing());
        String options = "format: fixed, binding: " + binding
                + ", fixed: {only: D, footer: T, columns: {n: 2-7, a: 8-13, b: 15-20}}";
        assertThat(read("t.dat", "H\n" + text + "T\n", options)).isEqualTo(rows);
    }

    /** DuckDB would read each of these files without complaint, and wrongly. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "comment: '#' | 9,x,y;#,1,2",
                "footer: 1 | 9,x,y;Sum,1,2",
                "footer: Sum | 9,x,y;Sum,1,2;10,1,2",
                "trim: true | 9, x ,y",
                "escape: ^ | 9,^x,y",
                "nulls: [''] | 9,x,y<Z>"
            })
    void aLargeFileIsNotReadInPlaceUnderOptionsThatChangeIt(String option, String end) throws IOException {
        String rows = "0,filler,filler\n".repeat(StoredFile.MOST_IN_MEMORY / 8);
        List<List<String>> read = read(
                "t.csv", "n,a,b\n" + rows + end.replace(';', '\n').replace("<Z>", "\u001a"), "csv: {" + option + "}");
        assertThat(read).filteredOn(row -> !row.get(0).equals("0")).containsExactly(List.of("9", "x", "y"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "HTML | <!-- x --> <!doctype html><p>Sign in",
                "HTML | <html lang=en>",
                "XML | <?xml version=\"1.0\"?><a/>",
                "XML | <a><b>1</b></a>",
                "XML | <a b=\"1\"/>",
                "PDF | %PDF-1.7",
                "JSON | [{\"a\": 1}]"
            })
    void whatIsNotCsvIsRefusedByItsName(String name, String content) {
        assertThatThrownBy(() -> read("download", "\uFEFF\n" + content, "binding: text"))
                .isInstanceOf(TransformException.class)
                .hasMessageContaining(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"t.xml", "t.zip", "download"})
    void csvIsReadUnderAnyName(String name) throws IOException {
        assertThat(read(name, "<DATE>,n,a,b\nMay,1,x,y\n", "binding: text")).containsExactly(List.of("1", "x", "y"));
    }

    @Test
    void fixedWidthRecordsWithoutLineEndsGiveAWarning() {
        Recipes recipe = Recipes.select("from t", "k:string")
                .source(Map.of("name", "t", "fixed", Map.of("columns", Map.of("k", "1-2"))));

        assertThat(recipe.run(RunOptions.defaults().withData(SourceData.text("010203")))
                        .runRecord()
                        .warnings())
                .singleElement()
                .asString()
                .contains("no line end");
        assertThat(recipe.run(RunOptions.defaults().withData(SourceData.text("010203\n")))
                        .runRecord()
                        .warnings())
                .isEmpty();
    }

    /** Each row has its number and two cells, which may be NULL. */
    private static List<List<String>> table(int count, List<String> parts) {
        Random random = new Random(count);
        List<List<String>> rows = new ArrayList<>();
        for (int n = 0; n < count; n++) {
            List<String> row = new ArrayList<>(List.of("r%05d".formatted(n)));
            while (row.size() < 3) {
                String cell = random.ints(random.nextInt(7), 0, parts.size())
                        .mapToObj(parts::get)
                        .collect(joining());
                row.add(cell.isEmpty() ? null : cell);
            }
            rows.add(row);
        }
        return rows;
    }

    private static String lines(List<List<String>> rows, Function<List<String>, String> line) {
        Random random = new Random(1);
        List<String> ends = List.of("\n", "\r\n", "\r", "\n\n");
        return rows.stream()
                .map(row -> line.apply(row) + ends.get(random.nextInt(ends.size())))
                .collect(joining());
    }

    private static String padded(String cell) {
        String text = cell == null ? "" : cell;
        return text + " ".repeat(6 - text.codePointCount(0, text.length()));
    }

    private List<List<String>> read(String name, String content, String options) throws IOException {
        Files.writeString(directory.resolve(name), content);
        Recipe recipe = Recipe.of("""
                sources: [{name: t, path: %s, %s}]
                transform: {engine: duckdb_sql, steps: [{step_id: s, sql: "select n, a, b from t"}]}
                table: {columns: [{name: n, type: string}, {name: a, type: string}, {name: b, type: string}]}
                """.formatted(name, options));
        List<List<String>> rows = new ArrayList<>();
        ENGINE.run(recipe, RunOptions.defaults().withoutVerification().withSourceRoot(directory))
                .forEach(row ->
                        rows.add(Arrays.asList((String) row.get("n"), (String) row.get("a"), (String) row.get("b"))));
        return rows;
    }
}
