package io.github.cameltransform;

import static io.github.cameltransform.Recipes.select;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlSourceTest {
    private static final List<String> PIECES = List.of(
            "a", "007", "1.10", "é", "😀", "語", " ", "\t", "x\ny", "x\r\ny", "\"", "'", "<", "&", "]]>", "\\", ",");
    private static final String LATIN = "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><all><p k=\"Zoë\"/></all>";

    @TempDir
    Path directory;

    private static Recipes reading(String columns, Map<String, Object> xml) {
        return select("from t", columns).source(Map.of("name", "t", "format", "xml", "xml", xml));
    }

    private static RunOptions with(SourceData data) {
        return RunOptions.defaults().withoutVerification().withData(data);
    }

    @Test
    void randomTablesReadBackAsWritten() {
        Random random = new Random(17);
        for (int i = 0; i < 40; i++) {
            // The last is large enough to wait in scratch space.
            int orders = i == 39 ? 6_000 : 1 + random.nextInt(4);
            String layout = pick(random, List.of("", "\n", "\r\n\t", "<!-- x -->"));
            StringBuilder xml = new StringBuilder("<n:os xmlns:n='urn:n'><o><id/><line a=''><b/><c/></line></o>");
            List<List<Object>> expected = new ArrayList<>(List.of(Arrays.<Object>asList("", null, null, null)));
            for (int order = 0; order < orders; order++) {
                String id = value(random);
                List<String> children = new ArrayList<>(List.of(element("id", id, random)));
                for (int line = random.nextInt(4); line > 0; line--) {
                    String[] row = {value(random), value(random), value(random), id};
                    expected.add(Arrays.<Object>asList((Object[]) row));
                    children.add("<n:line" + (row[0] == null ? "" : " a=\"" + escaped(row[0]) + "\"") + ">" + layout
                            + element("b", row[1], random) + layout + element("c", row[2], random) + "</n:line>");
                }
                Collections.shuffle(children, random);
                xml.append("<o>")
                        .append(String.join(layout, children))
                        .append("</o>")
                        .append(layout);
            }
            byte[] bytes = (xml + "</n:os>").getBytes(pick(random, List.of(UTF_8, UTF_16, UTF_16LE)));

            Table table = reading(
                            "a:string b:string c:string id:string",
                            Map.of("records", "/os/o/line", "carry", Map.of("id", "../id")))
                    .run(with(SourceData.bytes(bytes)));

            assertThat(Recipes.rows(table).stream().collect(groupingBy(row -> row, counting())))
                    .as("sample %d", i)
                    .isEqualTo(expected.stream().collect(groupingBy(row -> row, counting())));
        }
    }

    @Test
    void aColumnHasOneFormInAllPagesOfACollection() throws IOException {
        Files.writeString(directory.resolve("1.xml"), "<all><p id='1'><tag>x</tag><who>Al</who></p></all>");
        Files.writeString(directory.resolve("2.xml"), "<all/>");
        Files.writeString(
                directory.resolve("3.xml"), "<all><p id='2'><who age='3'/><tag>y</tag><tag>z</tag></p></all>");

        Table table = select("select id, tag, who from t", "id:string tag:string who:string")
                .source(Map.of("name", "t", "kind", "collection", "glob", "*.xml"))
                .run(RunOptions.defaults().withSourceRoot(directory));

        assertThat(Recipes.rows(table))
                .containsExactly(
                        List.of("1", "[\"x\"]", "{\"text\":\"Al\"}"), List.of("2", "[\"y\",\"z\"]", "{\"age\":\"3\"}"));
    }

    @Test
    void theDeclarationOverrulesTheCallersCharsetWhichOtherwiseCounts() {
        Recipes recipe = reading("k:string", Map.of());
        SourceData declared = SourceData.bytes(LATIN.getBytes(ISO_8859_1)).withCharset(UTF_8);
        SourceData silent =
                SourceData.bytes("<all><p k='Zoë'/></all>".getBytes(ISO_8859_1)).withCharset(ISO_8859_1);

        assertThat(Recipes.text(recipe.run(with(declared)))).isEqualTo("k\nZoë\n");
        assertThat(Recipes.text(recipe.run(with(silent)))).isEqualTo("k\nZoë\n");
    }

    @Test
    void textIsNotDecodedAgainNorWhenItIsReplayedFromAFile() throws IOException {
        Table table = reading("k:string", Map.of()).run(with(SourceData.text(LATIN)));
        SourceData saved = SourceData.file(Files.writeString(directory.resolve("body"), LATIN));

        Table replayed = Recipes.ENGINE.replay(
                new ByteArrayInputStream(table.runRecord().toJson().getBytes(UTF_8)),
                RunOptions.defaults().withSource("t", saved));

        assertThat(Recipes.text(table)).isEqualTo("k\nZoë\n").isEqualTo(Recipes.text(replayed));
    }

    @Test
    void csvUnderAnXmlNameOrContentTypeIsReadDraftedAndRecordedAsCsv() throws IOException {
        Path file = Files.writeString(directory.resolve("export.xml"), "k,v\n1,2\n");
        Recipes recipe = select("from t", "k:string v:string").source("t");
        for (SourceData data :
                List.of(SourceData.file(file), SourceData.text("k,v\n1,2\n").withContentType("text/xml"))) {
            Table table = recipe.run(with(data));
            assertThat(Recipes.text(table)).isEqualTo("k,v\n1,2\n");
            assertThat(table.runRecord().toJson()).doesNotContain("\"xml\"", "decoded");
        }
        assertThat(Recipes.ENGINE
                        .draft(file, Map.of("csv.skip", "0"), RunOptions.defaults())
                        .text())
                .contains("format: csv");
    }

    @Test
    void aDocumentThatIsCutAnywhereIsRefused() {
        String whole = "<!DOCTYPE a [<!-- c -->]><a><p k='&#233;'><v><![CDATA[x]]></v></p></a>";
        Recipes recipe = reading("k:string v:string", Map.of());
        for (int length = 0; length < whole.length(); length++) {
            TransformError error = recipe.refusal(with(SourceData.text(whole.substring(0, length))));
            assertThat(error.detail()).as("cut at %d", length).contains("XML");
            assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        }
    }

    @Test
    void whatPassesACeilingIsRefused() {
        String huge = "x".repeat(9 << 20);
        Map.of(
                        "<a>".repeat(501),
                        "500 levels",
                        "<a><p><k>" + huge,
                        "an element passes the ceiling",
                        "<a><p><k>" + "x".repeat(5 << 20) + "語</k></p></a>",
                        "ceiling of 4194304 bytes",
                        "<a><p k='" + huge,
                        "a tag, comment or value",
                        "<a><!--" + huge,
                        "a tag, comment or value",
                        "<a><list>" + ("<p>" + "x".repeat(1000) + "</p>").repeat(9_000),
                        "xml.records: /a/list/p.",
                        IntStream.range(0, 60_000)
                                .mapToObj(i -> "<n" + i + "/>")
                                .collect(joining("", "<a>", "")),
                        "different names")
                .forEach((xml, cause) -> assertThat(reading("k:string", Map.of())
                                .refusal(with(SourceData.text(xml)))
                                .detail())
                        .contains(cause));
    }

    @Test
    void nestingUpToTheCeilingIsRead() {
        String xml = "<a><p>" + "<k>".repeat(498) + "x" + "</k>".repeat(498) + "</p></a>";

        assertThat(Recipes.rows(reading("k:string", Map.of()).run(with(SourceData.text(xml)))))
                .containsExactly(List.of("{\"k\":".repeat(497) + "\"x\"" + "}".repeat(497)));
    }

    @Test
    void aTestsRowsHaveTheTypesThatTheDocumentWouldGive() {
        Recipe recipe = select(
                        "select n * 2 as n, year(day) as y, tag[1] || len(who.age) as v from t",
                        "n:integer y:integer v:string")
                .source(Map.of("name", "t", "format", "xml", "binding", "typed"))
                .member(
                        "tests",
                        List.of(Map.of(
                                "name", "nested",
                                "given",
                                        Map.of(
                                                "t",
                                                List.of(Map.of(
                                                        "n",
                                                        2,
                                                        "day",
                                                        "2024-03-01",
                                                        "tag",
                                                        List.of("x"),
                                                        "who",
                                                        Map.of("age", 30)))),
                                "expect", List.of(Map.of("n", 4, "y", 2024, "v", "x2")))))
                .recipe();

        TestReport report = Recipes.ENGINE.test(recipe, RunOptions.defaults());

        assertThat(report.passed()).as("%s", report).isTrue();
    }

    @Test
    void initTakesThePathWithTheMostRecordsAndCarriesWhatEnclosesThem() throws IOException {
        Path file = Files.writeString(directory.resolve("orders.xml"), """
                <os day="2024-03-01"><note>a</note><note>b</note>
                  <o id="7"><line id="a"><price cur="EUR">1</price><tag>x</tag><tag>y</tag></line>
                    <total cur="EUR">3</total><line id="b"><price cur="EUR">2</price></line><buyer><name>Al</name></buyer></o>
                </os>""");
        RunOptions options = RunOptions.defaults().withSourceRoot(directory);

        Recipe lines = Recipes.ENGINE.draft(file, Map.of(), options);
        Recipe orders = Recipes.ENGINE.draft(file, Map.of("xml.records", "/os/o"), options);

        assertThat(lines.text()).contains("/os/o/line/price (2 records)", "Left out: /os/note.");
        assertThat(Recipes.text(Recipes.ENGINE.run(lines, options)))
                .startsWith("id,price,tag,o_id,total,buyer_name,day\n")
                .endsWith(",,7,\"{\"\"cur\"\":\"\"EUR\"\",\"\"text\"\":\"\"3\"\"}\",Al,2024-03-01\n");
        assertThat(Recipes.text(Recipes.ENGINE.run(orders, options)))
                .startsWith("id,line,total,buyer,day\n")
                .hasLineCount(2);
    }

    @Test
    void withoutWoodstoxTheErrorNamesIt() throws Exception {
        ProcessBuilder child = Children.java(WithoutWoodstox.class, directory);
        child.command().replaceAll(argument -> argument.replaceAll("woodstox-core-|stax2-api-", "absent-"));

        assertThat(new String(child.start().getInputStream().readAllBytes(), UTF_8))
                .contains("TRANSFORM_SOURCE_INVALID", "com.fasterxml.woodstox:woodstox-core");
    }

    static final class WithoutWoodstox {
        public static void main(String[] arguments) {
            TransformError error = reading("k:string", Map.of()).refusal(with(SourceData.text("<a/>")));
            System.out.println(error.code() + " " + error.detail());
            Recipes.ENGINE.close();
        }
    }

    private static String value(Random random) {
        return random.nextInt(5) == 0
                ? null
                : Stream.generate(() -> pick(random, PIECES))
                        .limit(1 + random.nextInt(6))
                        .collect(joining());
    }

    private static String element(String name, String value, Random random) {
        if (value == null) {
            return pick(random, List.of("", "<" + name + "/>"));
        }
        boolean asData = random.nextBoolean() && !value.contains("\r");
        return "<" + name + ">"
                + (asData ? "<![CDATA[" + value.replace("]]>", "]]]]><![CDATA[>") + "]]>" : escaped(value)) + "</"
                + name + ">";
    }

    private static String escaped(String value) {
        return value.codePoints()
                .mapToObj(c -> "<>&\"\t\r\n".indexOf(c) >= 0 ? "&#" + c + ";" : Character.toString(c))
                .collect(joining());
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
