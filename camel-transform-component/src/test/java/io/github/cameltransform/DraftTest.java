package io.github.cameltransform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DraftTest {
    private static final TransformEngine ENGINE = Recipes.ENGINE;

    @TempDir
    Path directory;

    /** A column's cells, its type, its values in the table, and what the recipe says of it. */
    private static final String COLUMNS = """
            1 / -2                                     | integer   | -2 / 1                                      |
            1.5 / 10.25                                | decimal   | 1.50 / 10.25                                |
            007 / 12                                   | string    | 007 / 12                                    | no plain number: '007'
            12345678901234567890123 / 1                | decimal   | 1 / 12345678901234567890123                 |
            0.%s1 / 1                                  | string    | 0.%s1 / 1                                   | holds all of its digits
            1e3 / 2                                    | float     | 2.0 / 1000.0                                |
            1,5 / 1.234,25                             | decimal   | 1.50 / 1234.25                              |
            1,234.5 / 2                                | decimal   | 2.0 / 1234.5                                |
            1,234 / 2                                  | string    | 1,234 / 2                                   | groups thousands
            1.234 / 2                                  | string    | 1.234 / 2                                   | groups thousands
            13/02/2024 / 01/03/2024                    | date      | 2024-02-13 / 2024-03-01                     |
            02/13/2024 / 01/03/2024                    | date      | 2024-01-03 / 2024-02-13                     |
            01/02/2024 / 03/04/2024                    | string    | 01/02/2024 / 03/04/2024                     | day or the month
            2024-03-01 10:00 / n/a                     | timestamp | 2024-03-01T10:00Z / null                    | taken as UTC
            2024-03-01T10:00:00+01:00 / n/a            | timestamp | 2024-03-01T09:00Z / null                    | nulls: ["", ND, n/a, nil]
            $1.50 / €2                                 | string    | $1.50 / €2                                  | carry a unit
            $1,200.50 / ($3.00)                        | decimal   | -3.00 / 1200.50                             | without the $
            $1,200 / -$3                               | integer   | -3 / 1200                                   |
            1.007,25- / 1,50                           | decimal   | -1007.25 / 1.50                             | such as '1.007,25-'
            −1 200,5 € / +3 €                          | decimal   | -1200.5 / 3.0                               |
            12.5% / 0                                  | decimal   | 0.0 / 12.5                                  | is 12.5
            12.5% / 0.125                              | string    | 12.5% / 0.125                               |
            +4930 / +4940                              | string    | +4930 / +4940                               |
            64 / 65+                                   | string    | 64 / 65+                                    |
            (1) / (2)                                  | string    | (1) / (2)                                   |
            (-1.5) / 2                                 | string    | (-1.5) / 2                                  |
            Dec 8, 2022 / May 10, 2023                 | date      | 2022-12-08 / 2023-05-10                     |
            31-OCT-2023 / ND                           | date      | 2023-10-31 / null                           | 'ND' is taken
            1 May 2023 / 30 June 2023                  | date      | 2023-05-01 / 2023-06-30                     |
            31-NOV-2023 / 01-NOV-2023                  | string    | 31-NOV-2023 / 01-NOV-2023                   |
            1/2/09 / 12/31/09                          | string    | 1/2/09 / 12/31/09                           | '%m/%d/%y')::date
            20240301 / 20241231                        | integer   | 20240301 / 20241231                         | '%Y%m%d')::date
            TRUE / false                               | boolean   | false / true                                |
            12E3 / 1234                                | float     | 1234.0 / 12000.0                            | such as '12E3' are taken
            nil / 3                                    | integer   | 3 / null                                    | 'nil' is taken for no value, in 1 row
            0001-01-01T00:00:00+02:00 / ?              | string    | 0001-01-01T00:00:00+02:00 / ?               |
            M / 3                                      | integer   | 3 / null                                    | 'M' is taken for no value
            M / F                                      | string    | F / M                                       | 'M' stays text
            """.replace("%s", "0".repeat(40));

    @Test
    void eachColumnGetsTheTypeThatAllOfItsValuesAllow() throws IOException {
        List<List<String>> cases = COLUMNS.lines()
                .map(line -> Stream.of(line.split("\\|", -1)).map(String::strip).toList())
                .toList();
        StringBuilder csv = new StringBuilder("row");
        IntStream.range(0, cases.size()).forEach(i -> csv.append(";c" + i));
        for (int row = 0; row < 2; row++) {
            csv.append("\n").append(row);
            for (List<String> column : cases) {
                csv.append(";").append(column.get(0).split(" / ", -1)[row]);
            }
        }

        Recipe recipe = draft("t.csv", csv.toString(), Map.of());
        Table table = run(recipe);

        for (int i = 0; i < cases.size(); i++) {
            List<String> column = cases.get(i);
            String name = "c" + i;
            List<String> values = new ArrayList<>();
            table.forEach(row -> values.add(String.valueOf(row.get(name))));
            assertThat(table.columns().get(i + 1).type().id()).as(column.get(0)).isEqualTo(column.get(1));
            assertThat(values).containsExactlyInAnyOrder(column.get(2).split(" / "));
            assertThat(recipe.text()).contains(column.get(3));
        }
    }

    @Test
    void theSourceTypesWhatItCanAndTheStepCastsTheRest() throws IOException {
        Recipe recipe = draft("t.csv", """
        qty;price;share;fee;day;mixed;at;paid
        1.200.000;1.249,50;0.25;3,50-;31.01.2024;31.01.2024;2024-03-01 10:00;TRUE
        3;n/a;1.5;1,00;1.2.2024;01/02/2024;2024-03-02;false
        """, Map.of());

        assertThat(recipe.text())
                .contains(
                        "decimal_separator: \",\"",
                        "thousands_separator: \".\"",
                        "qty: integer",
                        "price: decimal(18,2)",
                        "day: {type: date, format: \"%d.%m.%Y\"}",
                        "at: timestamp",
                        "paid: boolean")
                .doesNotContain("share:", "fee:", "mixed:");
        assertThat(Recipes.text(run(recipe)))
                .endsWith(
                        "\n3,,1.50,1.00,2024-02-01,2024-02-01,2024-03-02T00:00:00Z,false\n1200000,1249.50,0.25,-3.50,2024-01-31,2024-01-31,2024-03-01T10:00:00Z,true\n");
    }

    @Test
    void aLaterValueThatDoesNotFitIsNotRounded() throws IOException {
        Recipe recipe = draft("t.csv", "k,price\na,1.25\n", Map.of());
        Files.writeString(directory.resolve("t.csv"), "k,price\na,1.25\nb,1.005\n");

        assertThat(Recipes.errorOf(() -> run(recipe)).detail()).contains("line 3", "1.005");
    }

    @ParameterizedTest
    @ValueSource(strings = {",", ";", "\t", " "})
    void aSeparatorMayAlsoBeTheDelimiter(String delimiter) throws IOException {
        for (String number : List.of("1,234.5", "1.234,5", "1234,5", "1 234,5", "1'234.5")) {
            Recipe recipe = draft(
                    "t.csv",
                    "k" + delimiter + "n\na" + delimiter + '"' + number + "\"\n",
                    Map.of("csv.delimiter", delimiter));

            assertThat(Recipes.text(run(recipe))).as(recipe.text()).isEqualTo("k,n\na,1234.5\n");
        }
    }

    @Test
    void aGuessIsNotedOnlyWhereTheFileLeavesDoubt() throws IOException {
        assertThat(draft("t.tsv", "k\tn\na\t1.234\nb\t950\n", Map.of()).text()).contains("If it groups thousands");
        assertThat(draft("t.csv", "k,n,e\na,1.234,1.5e3\nb,0.95,1e3\nc,1,1\n", Map.of())
                        .text())
                .doesNotContain("thousands", "exponent");
        assertThat(draft("t.csv", "k,1960,1961,1962\na,1,2,3\n", Map.of()).text())
                .doesNotContain("looks like data");
    }

    @Test
    void theSampleTestPassesOnNestedParquet() throws IOException {
        Path file = Files.copy(Path.of("src/test/resources/list-of-doubles.parquet"), directory.resolve("t.parquet"));
        Recipe recipe = draft(file, Map.of());

        assertThat(run(recipe)).hasSize(1);
        assertItsSampleTestPasses(recipe);
    }

    @Test
    void theLastRowCountsAndTheDialectIsPinned() throws IOException {
        Recipe recipe = draft("t.csv", "Prices;\n\nn;m\n" + "1; 2\n".repeat(30_000) + "1.25; NA\n", Map.of());

        assertThat(recipe.text()).contains("delimiter: \";\"", "skip: 2", "decimal(18,2)", "title lines");
        assertThat(Recipes.text(run(recipe))).startsWith("n,m\n1.00,2\n").endsWith("1.25,\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "line\nbreak\r\t\u0085\u2028\uFFFE\u00A0x"})
    void everyNameStaysText(String extra) throws IOException {
        List<String> names = List.of(
                extra,
                "null",
                "no",
                "007",
                "a: b, #c}",
                "\"; drop --",
                "it's",
                "$x",
                "user",
                "current_date",
                "*",
                "a\\n",
                "😀",
                "/* x",
                "a_b_c_raw");
        String csv = names.stream()
                        .map(name -> '"' + name.replace("\"", "\"\"") + '"')
                        .collect(joining(",")) + "\n" + String.join(",", Collections.nCopies(names.size(), "1"));

        Recipe recipe = draft("- a: #b\n'[c]\".csv", csv, Map.of());

        assertThat(run(recipe).columns()).extracting(Column::name).isEqualTo(names);
        assertItsSampleTestPasses(recipe);
    }

    @Test
    void jsonKeepsItsDigitsAndItsStrings() throws IOException {
        Path file = directory.resolve("t.jsonl.gz");
        try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(file))) {
            packed.write("""
                    {"n": 1.10, "zip": "123", "day": "2024-03-01", "deep": {"x": [1.10]}}
                    {"n": "n/a", "late": true}
                    """.getBytes(UTF_8));
        }

        assertThat(Recipes.text(ENGINE.run(draft(file, Map.of()), options().withFormat(TableFormat.NDJSON))))
                .isEqualTo("""
                {"n":1.10,"zip":"123","day":"2024-03-01","deep":{"x":[1.10]},"late":null}
                {"n":null,"zip":null,"day":null,"deep":null,"late":true}
                """);
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "XLSX"})
    void aTableComesBackAsItWasWritten(TableFormat format) throws IOException {
        String csv = "id,price,day,code\n1,1.25,2024-03-01,007\n";
        Path file = directory.resolve("t." + format.id());
        Files.copy(
                ENGINE.run(draft("t.csv", csv, Map.of()), options().withFormat(format))
                        .openStream(),
                file);

        Recipe recipe = draft(file, Map.of());
        Table table = run(recipe);

        assertItsSampleTestPasses(recipe);
        assertThat(recipe.text()).contains(format == TableFormat.XLSX ? "from the sheet" : "from all of");
        assertThat(Recipes.text(table)).isEqualTo(csv);
        assertThat(table.columns())
                .extracting(column -> column.type().id())
                .containsExactly("integer", "decimal", "date", "string");
    }

    @Test
    void whatAFileCannotTellIsStated() throws IOException {
        Path file = Files.write(directory.resolve("t.dat"), "Größe\t1.234\n".getBytes(StandardCharsets.ISO_8859_1));
        Map<String, String> stated = Map.of(
                "csv.encoding",
                "latin1",
                "csv.header",
                "false",
                "csv.delimiter",
                "\\t",
                "csv.decimal_separator",
                ",",
                "csv.thousands_separator",
                ".");

        assertThat(Recipes.text(run(draft(file, stated)))).isEqualTo("column0,column1\nGröße,1234\n");
        assertThat(draft("u.csv", "a,10\nb,2\n", Map.of()).text()).contains("csv.header=false");
        assertThat(Recipes.errorOf(() -> draft(file, Map.of())).detail()).contains("encoding");
        assertThat(Recipes.errorOf(() -> draft(file, Map.of("encoding", "x"))).detail())
                .contains("nearest is csv.encoding");
        assertThat(Recipes.errorOf(() -> draft(file, Map.of("xlsx.sheet", "x"))).detail())
                .contains("read as csv");
    }

    @Test
    void aFileOutsideTheRootGoesByItsName() throws IOException {
        Path file =
                Files.writeString(Files.createDirectory(directory.resolve("in")).resolve("t.csv"), "a\n");

        assertThat(draft(file, Map.of()).text()).contains("path: in/t.csv");
        assertThat(ENGINE.draft(file, Map.of(), RunOptions.defaults()).text())
                .contains("path: t.csv", "beside that file");
    }

    private static void assertItsSampleTestPasses(Recipe recipe) {
        ENGINE.test(Recipe.of(recipe.text().replaceAll("(?m)^# (checks|tests|  )", "$1")), RunOptions.defaults())
                .assertPassed();
    }

    private Recipe draft(String name, String text, Map<String, String> stated) throws IOException {
        return draft(Files.writeString(directory.resolve(name), text), stated);
    }

    private Recipe draft(Path file, Map<String, String> stated) {
        return ENGINE.draft(file, stated, options());
    }

    private Table run(Recipe recipe) {
        return ENGINE.run(recipe, options().withoutVerification());
    }

    private RunOptions options() {
        return RunOptions.defaults().withSourceRoot(directory);
    }

    @Test
    void aCodeKeepsItsSpelling() throws IOException {
        Recipe recipe = draft("t.csv", "service_id,ItemCode,id,paid\n17,12E3,1,17\n4.10,5,2,4.10\n", Map.of());

        assertThat(Recipes.text(run(recipe))).endsWith("\n17,12E3,1,17.00\n4.10,5,2,4.10\n");
        assertThat(recipe.text()).contains("{name: id, type: integer}", "named like an id");
    }
}
