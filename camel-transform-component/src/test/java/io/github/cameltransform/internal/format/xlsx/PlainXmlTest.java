package io.github.cameltransform.internal.format.xlsx;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.TransformException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A comment before the first item leaves a whole part to the XML parser, which the plain reading must agree with. */
class PlainXmlTest {
    private static final List<String> PIECES = List.of(
            "a", " ", "é", "😀", "&", "<", ">", "\"", "\n", "\r", "\t", "]]>", "_x0041_", "_", "\u0001", "\uFFFD",
            "007");
    private static final List<String> EDITS = List.of(
            "",
            "<",
            ">",
            "/",
            "\"",
            "&",
            " ",
            "\r\n",
            "\r",
            "&#233;",
            "&#x1F600;",
            "&#0;",
            "&amp;",
            "&lt",
            "]]>",
            "\0",
            "\uFFFE",
            "é",
            "1",
            "A",
            " r=\"9\"",
            " s=\"x\"",
            "<!--a-->",
            "<![CDATA[<]]>",
            "<row/>",
            "<c/>",
            "<v/>",
            "<t/>",
            "_x000D_");
    private static final String ROWS = """
            <row r="1" spans="1:3" ht="9"><c r="A1" t="s"><v>0</v></c><c r="C1" s="1"><v>1.50</v></c></row>
            <row><c t="inlineStr"><is><t xml:space="preserve"> a &amp; b</t></is></c> <c r="B2" /></row>\
            <row r="4"><c t="str"><f t="shared" si="0">A1&gt;1</f><v>x</v></c><c t="b"><v>1</v></c><c t="s"><v>1</v></c></row>""";
    private static final String STRINGS = "<si><t>one</t></si><si><t xml:space=\"preserve\">t&lt;wo </t></si>";

    @TempDir
    Path directory;

    @Test
    void editedXmlIsReadOrRefusedAsByTheParser() throws IOException {
        Random random = new Random(17);
        int read = 0;
        for (int i = 0; i < 400; i++) {
            String rows = i % 4 == 0 ? ROWS : edited(ROWS, random);
            String strings = i % 4 == 0 ? edited(STRINGS, random) : STRINGS;
            List<String> plain = outcome("", rows, strings);
            assertThat(plain).as("%s %s", rows, strings).isEqualTo(outcome("<!--<row <si>-->", rows, strings));
            read += plain.size() > 1 ? 1 : 0;
        }
        assertThat(read).isBetween(40, 360);
    }

    @Test
    void randomTablesAreReadBack() throws IOException {
        Random random = new Random(17);
        for (int table = 0; table < 12; table++) {
            // The replacement character is left to the parser, so only some tables have it, and only half way down.
            List<String> expected = new ArrayList<>();
            StringBuilder rows = new StringBuilder();
            StringBuilder strings = new StringBuilder();
            int count = table < 2 ? 6000 : 20;
            for (int row = 1; row <= count; row++) {
                boolean plain = table % 2 == 0 || row < count / 2;
                String shared = text(random, plain);
                String inline = text(random, plain);
                String number = BigDecimal.valueOf(random.nextInt() / (1 + random.nextInt(1 << 20)), random.nextInt(12))
                        .toPlainString();
                int gap = random.nextInt(3);
                strings.append("<si><t>" + XlsxSheet.escaped(shared) + "</t></si>");
                rows.append("<row><c t=\"s\"><v>" + (row - 1) + "</v></c>" + "<c/>".repeat(gap)
                        + "<c t=\"inlineStr\"><is><t>" + XlsxSheet.escaped(inline) + "</t></is></c><c><v>" + number
                        + "</v></c></row>");
                expected.add(row + ": STRING " + shared + "|null".repeat(gap) + "|STRING " + inline + "|NUMBER "
                        + new BigDecimal(number).stripTrailingZeros().toPlainString());
            }
            assertThat(outcome("", rows.toString(), strings.toString())).isEqualTo(expected);
        }
    }

    private static String text(Random random, boolean plain) {
        return random.ints(random.nextInt(8), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .filter(piece -> !plain || !piece.equals("\uFFFD"))
                .collect(joining());
    }

    private static String edited(String xml, Random random) {
        int at = random.nextBoolean()
                ? random.nextInt(xml.length())
                : xml.indexOf('>', random.nextInt(xml.length())) + 1;
        return xml.substring(0, at)
                + EDITS.get(random.nextInt(EDITS.size()))
                + xml.substring(Math.min(xml.length(), at + random.nextInt(3) / 2));
    }

    private List<String> outcome(String start, String rows, String strings) throws IOException {
        Path book = new TestWorkbook()
                .sheetXml("Data", "<worksheet><sheetData>" + start + rows + "</sheetData></worksheet>")
                .strings("<sst>" + start + strings + "</sst>")
                .saveIn(directory);
        try {
            return XlsxReading.lines(book);
        } catch (TransformException e) {
            return List.of(e.getMessage());
        }
    }
}
