package io.github.cameltransform;

import static io.github.cameltransform.Recipes.ENGINE;
import static io.github.cameltransform.Recipes.select;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonSourceTest {
    private static final List<String> PIECES =
            List.of("a", "007", "é", "😀", " ", "\t", "\r\n", "\"", "'", "\\", ",", "]}", "null", "");
    private static final List<String> NUMBERS =
            List.of("1.10", "-0", "1E+2", "12345678901234567890123", "NaN", "-Infinity");

    @TempDir
    Path directory;

    /** A value as JSON spells it, and as a column of text has it. */
    private record Value(String json, String text) {}

    @Test
    void randomTablesReadBackAsWritten() {
        Random random = new Random(17);
        for (int sample = 0; sample < 30; sample++) {
            boolean asArrays = sample % 3 == 0;
            boolean asLines = sample % 2 == 0;
            List<List<Object>> expected = new ArrayList<>();
            List<String> documents = new ArrayList<>();
            for (int i = 0; i < (asLines ? 3 : 1); i++) {
                // The last two have more rows than can wait on the heap, and one of them has them three times.
                documents.add(document(sample >= 28 ? 3_000 : 3, asArrays, expected, random));
            }
            Map<String, Object> json = new HashMap<>(
                    Map.of("records", "$.os[*].ls[*]", "carry", Map.of("id", "$.os[*].id", "day", "$.meta.day")));
            if (asArrays) {
                json.put("names", List.of("a", "b"));
            }

            Table table = select("from t", "a:string b:string id:string day:string")
                    .source(Map.of("name", "t", "format", asLines ? "ndjson" : "json", "json", json))
                    .run(with(String.join("\n", documents)));

            assertThat(Recipes.rows(table).stream().collect(groupingBy(row -> row, counting())))
                    .as("sample %d", sample)
                    .isEqualTo(expected.stream().collect(groupingBy(row -> row, counting())));
        }
    }

    @Test
    void aDocumentThatIsCutAnywhereIsRefused() {
        String whole = "{\"r\":[{\"k\":1},{\"k\":\"x\"}],\"n\":[2]}";
        Recipes recipe = select("from t", "k:string")
                .source(Map.of("name", "t", "format", "json", "json", Map.of("records", "$.r[*]")));

        for (int length = 1; length < whole.length(); length++) {
            assertThat(recipe.refusal(with(whole.substring(0, length))).detail())
                    .contains("not valid JSON");
        }
    }

    @Test
    void keysThatAreDataAreRefused() {
        String lines =
                IntStream.range(0, 16_000).mapToObj(i -> "{\"k" + i + "\":1}").collect(joining("\n"));

        TransformError error = select("select k0 from t", "k0:string")
                .source(Map.of("name", "t", "format", "ndjson"))
                .refusal(with(lines));

        assertThat(error.detail()).contains("line 8193", "different keys");
    }

    @Test
    void pagesCarryTheirOwnValues() throws IOException {
        Files.writeString(directory.resolve("1.json"), "{\"r\": [{\"a\": 1}, {\"b\": 2}], \"page\": 1}");
        Files.writeString(directory.resolve("2.json"), "{\"page\": 2, \"r\": [{\"b\": 4, \"a\": 3}]}");
        Files.writeString(directory.resolve("3.json"), "{\"r\": []}");

        Table table = select("select #1 as a, #2 as b, #3 as page from t", "a:string b:string page:string")
                .source(Map.of(
                        "name",
                        "t",
                        "kind",
                        "collection",
                        "glob",
                        "*.json",
                        "json",
                        Map.of("records", "$.r[*]", "carry", Map.of("page", "$.page"))))
                .run(RunOptions.defaults().withSourceRoot(directory));

        assertThat(Recipes.text(table)).isEqualTo("a,b,page\n1,,1\n3,4,2\n,2,1\n");
    }

    @Test
    void initTakesThePathWithTheMostRecordsAndCarriesWhatEnclosesThem() throws IOException {
        String json = """
                {"orders": [{"lines": [{"id": 1}, {"id": 2, "at": {"x": 1}}], "id": "a", "tags": [1, 2, 3, 4, 5]},
                            {"id": "b", "lines": [{"id": 3}]}], "meta": {"it's": true}}""";

        Recipe recipe = draft("t.json", json, Map.of());

        assertThat(recipe.text()).contains("$.orders[*] (2 records)", "Left out: $.orders[*].tags.");
        assertThat(run(recipe)).isEqualTo("id,at,orders_id,it's\n1,,a,true\n2,\"{\"\"x\"\":1}\",a,true\n3,,b,true\n");
        assertThat(run(draft("t.json", json, Map.of("json.records", "$.meta")))).isEqualTo("it's\ntrue\n");
    }

    @Test
    void initTakesTheShortestInATieAndNoListOfPoints() throws IOException {
        String feature = "{\"properties\": {\"n\": 1}, \"geometry\": {\"coordinates\": [[0, 0], [0, 1], [1, 1]]}}";

        Recipe recipe = draft("t.geojson", "{\"features\": [" + feature + ", " + feature + "]}", Map.of());

        assertThat(recipe.text()).contains("the rows at $.features[*] of t.geojson: 2 rows");
    }

    @Test
    void initNamesTheColumnsOfArrays() throws IOException {
        assertThat(run(draft("t.json", "[[\"a\", \"b\"], [1, 2]]", Map.of()))).isEqualTo("a,b\n1,2\n");
        assertThat(run(draft("t.json", "[[1, 2], [3, 4]]", Map.of()))).isEqualTo("column0,column1\n1,2\n3,4\n");
        assertThat(run(draft(
                        "t.json",
                        "{\"data\": [[\"x\", \"y\"], [\"z\", null]], \"columns\": [\"a\", \"b\"]}",
                        Map.of())))
                .isEqualTo("a,b\nx,y\nz,\n");
    }

    @Test
    void initKeepsALineOfNdjsonAsOneRow() throws IOException {
        Recipe recipe = draft("t.ndjson", "{\"id\": 1, \"r\": [{\"k\": 1}, {\"k\": 2}]}", Map.of());

        assertThat(recipe.text()).contains(": 1 row.", "$.r[*] (2 records)");
    }

    @Test
    void initFindsTheRowsAfterMoreKeysThanItCounts() throws IOException {
        String byId = IntStream.range(0, 40_000)
                .mapToObj(i -> "\"k" + i + "\": {\"n\": [1]}")
                .collect(joining(",", "{", "}"));

        Recipe recipe = draft("t.json", "{\"by_id\": " + byId + ", \"r\": [{\"k\": 1}, {\"k\": 2}]}", Map.of());

        assertThat(recipe.text()).contains("the rows at $.r[*]", "more paths than could be counted");
    }

    private Recipe draft(String name, String content, Map<String, String> stated) throws IOException {
        return ENGINE.draft(
                Files.writeString(directory.resolve(name), content),
                stated,
                RunOptions.defaults().withSourceRoot(directory));
    }

    private String run(Recipe recipe) {
        return Recipes.text(
                ENGINE.run(recipe, RunOptions.defaults().withoutVerification().withSourceRoot(directory)));
    }

    private static RunOptions with(String data) {
        return RunOptions.defaults().withoutVerification().withData(SourceData.bytes(data.getBytes(UTF_8)));
    }

    private static String document(int orderCount, boolean asArrays, List<List<Object>> expected, Random random) {
        Value day = value(random);
        List<String> orders = new ArrayList<>();
        for (int order = 0; order < orderCount; order++) {
            Value id = value(random);
            List<String> lines = new ArrayList<>();
            for (int line = order == 0 ? 1 : random.nextInt(4); line > 0; line--) {
                Value a = value(random);
                Value b = value(random);
                expected.add(Arrays.asList(a.text(), b.text(), id.text(), day.text()));
                lines.add(
                        asArrays
                                ? List.of(a.json(), b.json()).toString()
                                : shuffled(random, "\"a\":" + a.json(), "\"b\":" + b.json()));
            }
            String idKey = id.text() == null && order > 0 ? "\"other\":" : "\"id\":";
            orders.add(shuffled(random, idKey + id.json(), "\"ls\":" + lines, "\"x\":{\"id\":0,\"ls\":[{}]}"));
        }
        String meta = "\"meta\":{\"day\":" + day.json() + "}";
        return orderCount > 3 ? "{\"os\":" + orders + "," + meta + "}" : shuffled(random, "\"os\":" + orders, meta);
    }

    private static String shuffled(Random random, String... members) {
        Collections.shuffle(Arrays.asList(members), random);
        return "{" + String.join(",", members) + "}";
    }

    private static Value value(Random random) {
        String text = random.ints(random.nextInt(4), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining());
        String number = NUMBERS.get(random.nextInt(NUMBERS.size()));
        return switch (random.nextInt(6)) {
            case 0 -> new Value("null", null);
            case 1 -> new Value(number, number);
            case 2 -> new Value("[ 1.0, {\"id\": true} ]", "[1.0,{\"id\":true}]");
            default -> new Value(Json.text(text), text);
        };
    }
}
