package io.github.cameltransform.internal.format.xlsx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.cameltransform.Recipes;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Line;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XlsxLinesTest {
    private static final String SHEET = "xl/worksheets/sheet1.xml";
    private static final String STRICT = "http://purl.oclc.org/ooxml/officeDocument/relationships";

    private final Map<String, String> parts = new TreeMap<>();
    private Path file;

    @BeforeEach
    void startWorkbook(@TempDir Path directory) {
        file = directory.resolve("book.xlsx");
        parts.put(
                "_rels/.rels", "<Relationships>" + link("a", "officeDocument", "xl/workbook.xml") + "</Relationships>");
        parts.put(
                "xl/workbook.xml",
                "<workbook xmlns:r='" + STRICT + "'><workbookPr/><sheets><sheet name='Data' r:id='b'/>"
                        + "<sheet name='Other' r:id='a'/><sheet name='Chart' r:id='c'/></sheets></workbook>");
        parts.put(
                "xl/_rels/workbook.xml.rels",
                "<Relationships>" + link("a", "worksheet", "/xl/worksheets/sheet0.xml")
                        + link("b", "worksheet", "../xl/worksheets/sheet1.xml") + link("c", "chartsheet", "chart.xml")
                        + link("d", "sharedStrings", "sharedStrings.xml") + link("e", "styles", "styles.xml")
                        + "</Relationships>");
        parts.put(
                "xl/worksheets/sheet0.xml",
                "\uFEFF<x:worksheet xmlns:x='http://purl.oclc.org/ooxml/spreadsheetml/main'><x:sheetData>"
                        + "<x:row><x:c><x:v>2</x:v></x:c></x:row></x:sheetData></x:worksheet>");
        parts.put(
                "xl/sharedStrings.xml",
                "<sst><si><t>one</t></si><si><r><rPr><b/></rPr><t>a</t></r> <r><t>b</t></r><rPh><t>c</t></rPh></si>"
                        + "<si><t/></si></sst>");
        format("14");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <c t='s'><v>1</v></c> | STRING ab
            <c t='s'><v>2</v></c> | `STRING `
            <c t='inlineStr'><is><t>_x0024_&amp;_x005F_x0041_<![CDATA[<]]></t></is></c> | STRING $&_x0041_<
            <c t='inlineStr'><is><t>_xD83D__xDE00__xD83D_</t></is></c> | STRING 😀�
            <c t='str'><f>A2</f><v/></c> | `STRING `
            <c t='e'><f>1/0</f><v>#DIV/0!</v></c> | STRING #DIV/0!
            <c t='b'><v>1</v></c><c/><c t='b'><v>0</v></c><c s='1'/> | `BOOLEAN true|null|BOOLEAN false`
            <c><f>1+1</f><v>2</v></c> | NUMBER 2
            <c><v>1.1000000000000001</v></c> | NUMBER 1.1
            <c><v>7.0</v></c> | NUMBER 7
            <c><v>-0</v></c> | NUMBER 0
            <c><v>1.5E-7</v></c> | NUMBER 0.00000015
            <c><v>2E23</v></c> | NUMBER 2E+23
            <c><v>-12345678901234567890123</v></c> | NUMBER -12345678901234567890123
            <c t='d'><v>2024-03-01</v></c> | TEMPORAL 2024-03-01
            <c t='d'><v>2024-03-01T11:00:00.4996+01:00</v></c> | TEMPORAL 2024-03-01T10:00:00.500
            <c t='d'><v>10:00:00</v></c> | STRING 10:00:00
            """)
    void readsCells(String cells, String expected) throws IOException {
        assertThat(read("<row>" + cells + "</row>")).containsExactly("1: " + expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            14 | 45352 | TEMPORAL 2024-03-01
            14 | 45352.416666666664 | TEMPORAL 2024-03-01T10:00:00
            14 | 45351.9999999999 | TEMPORAL 2024-03-01
            14 | 59 | TEMPORAL 1900-02-28
            14 | 60 | NUMBER 60
            14 | 61 | TEMPORAL 1900-03-01
            14 | -1 | NUMBER -1
            14 | 3000000 | NUMBER 3000000
            22 | 45352 | TEMPORAL 2024-03-01T00:00:00
            20 | 0.5 | STRING 12:00:00
            20 | 45352.5 | TEMPORAL 2024-03-01T12:00:00
            [h]:mm | 100.5 | STRING 2412:00:00
            mm:ss.000 | 0.00001 | STRING 00:00:00.864
            [$-409]MMMM;@ | 45352 | TEMPORAL 2024-03-01
            d/m/yy h:mm AM/PM | 45352 | TEMPORAL 2024-03-01T00:00:00
            [Red]General "days" | 3 | NUMBER 3
            0.0\\m | 3 | NUMBER 3
            [=0]"-";yyyy-mm-dd | 45352 | TEMPORAL 2024-03-01
            [=0]"-";yyyy-mm-dd | 0 | NUMBER 0
            [=0]"a;b";h:mm | 0 | STRING 00:00:00
            [&lt;100]General;yyyy-mm-dd | 99 | NUMBER 99
            [&lt;100]General;yyyy-mm-dd | 45352 | TEMPORAL 2024-03-01
            [Red][>=45000]d/m/yy;0 | 45352 | TEMPORAL 2024-03-01
            [Red][>=45000]d/m/yy;0 | 100 | NUMBER 100
            [=1]0;[&lt;>2][h]:mm;0 | 3 | STRING 72:00:00
            [=1]0;[&lt;>2][h]:mm;0 | 2 | NUMBER 2
            [h]:mm;; | 0 | STRING 00:00:00
            [h]:mm;@ | -0.5 | STRING -12:00:00
            [h]:mm;0.0 | -0.5 | NUMBER -0.5
            ;;; | 3 | NUMBER 3
            """)
    void readsNumbersByTheirFormat(String format, String stored, String expected) throws IOException {
        format(format);
        assertThat(read("<row><c s='1'><v>" + stored + "</v></c></row>")).containsExactly("1: " + expected);
    }

    @Test
    void countsFrom1904() throws IOException {
        parts.compute("xl/workbook.xml", (name, xml) -> xml.replace("<workbookPr", "<workbookPr date1904='1'"));
        assertThat(read("<row><c s='1'><v>0</v></c></row>")).containsExactly("1: TEMPORAL 1904-01-01");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<c r='C2'><f>A2</f><v>0</v></c>",
                "<c r='C2' t='n'><f t='shared' si='0'/><v>0.0</v></c>",
                "<c r='C2' t='str'><f>A2</f><v/></c>"
            })
    void refusesAPlaceholderWhereTheWorkbookAwaitsCalculation(String cell) throws IOException {
        assertThat(read("<row r='2'>" + cell + "</row>")).hasSize(1);
        parts.compute(
                "xl/workbook.xml", (name, xml) -> xml.replace("</sheets>", "</sheets><calcPr fullCalcOnLoad='1'/>"));

        assertRefused(
                () -> read("<row r='2'><c><v>0</v></c><c><f>1+1</f><v>2</v></c>" + cell + "</row>"),
                "cell C2 has a formula");
        XlsxOptions leftOfIt = new XlsxOptions(
                Optional.empty(), Optional.of(new XlsxOptions.Range(new CellRange(1, 1, 2, 2), "A1:B2")));
        assertThat(XlsxReading.lines(file, leftOfIt, Limits.defaults())).containsExactly("2: NUMBER 0|NUMBER 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hidden", "veryHidden"})
    void warnsOfAHiddenSheetThatNobodyChose(String state) throws IOException {
        parts.compute(
                "xl/workbook.xml", (name, xml) -> xml.replaceAll("name='(Data|Chart)'", "$0 state='" + state + "'"));
        write("<row><c t='s'><v>0</v></c></row>");
        RunOptions book = RunOptions.defaults().withData(SourceData.file(file));

        assertThat(Recipes.select("from t", "one:string")
                        .source("t")
                        .run(book)
                        .runRecord()
                        .warnings())
                .singleElement()
                .asString()
                .contains("'Data'", "hidden")
                .endsWith("visible one: 'Other'");
        assertThat(Recipes.select("from t", "one:string")
                        .source(Map.of("name", "t", "xlsx", Map.of("sheet", "Data")))
                        .run(book)
                        .runRecord()
                        .warnings())
                .isEmpty();
    }

    @Test
    void choosesTheSheet() throws IOException {
        read("");
        assertThat(sheet("OTHER")).containsExactly("1: NUMBER 2");
        assertRefused(() -> sheet("x"), "xlsx.sheet to one of 'Data', 'Other', 'Chart'");
        assertRefused(() -> sheet("Chart"), "chart");
    }

    @Test
    void keepsToTheRangeYetChecksTheWholeSheet() throws IOException {
        write("<row><c><f>1</f></c></row><row r='3'><c><v>1</v></c><c r='C3'><v>2</v></c><c><v>3</v></c></row>"
                + "<row><c r='B4'><v>4</v></c></row>" + "<row/>".repeat(20_000));
        XlsxOptions range = new XlsxOptions(
                Optional.empty(), Optional.of(new XlsxOptions.Range(new CellRange(2, 2, 4, 3), "B2:C4")));
        assertThat(XlsxReading.lines(file, range, Limits.defaults()))
                .containsExactly("3: null|NUMBER 2", "4: NUMBER 4");
        declare(16, 0);
        assertRefused(() -> XlsxReading.lines(file, range, Limits.defaults()), "checksum");
    }

    @Test
    void spillsSharedStrings() throws IOException {
        String padding = "é".repeat(1000);
        parts.put("xl/sharedStrings.xml", "<sst>" + times(3000, i -> "<si><t>" + i + padding + "</t></si>") + "</sst>");
        assertThat(read(times(3000, i -> "<row><c t='s'><v>" + (2999 - i) + "</v></c></row>")))
                .isEqualTo(IntStream.range(0, 3000)
                        .mapToObj(i -> (i + 1) + ": STRING " + (2999 - i) + padding)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <row r='2'><c r='AB2'><f>1</f><v/></c></row> | cell AB2 has a formula
            <row><c><v>1d</v></c></row> | does not fit its type
            <row><c t='s'><v>3</v></c></row> | shared string
            <row r='2'/><row r='2'/> | out of order
            <row><c r='B1'/><c r='A1'/></row> | out of order
            <row><c r='XFE1'/></row> | 16384 cells
            <row> | well-formed
            """)
    void refusesBadRows(String rows, String cause) {
        assertRefused(() -> read(rows), cause);
    }

    @Test
    void refusesWhatWouldFillTheHeap() {
        String half = "x".repeat(Line.MAX_CHARACTERS / 2 + 1);
        assertRefused(() -> read("<row><c t='str'><v>" + half + half + "</v></c></row>"), "characters");
        assertRefused(() -> read("<row>" + ("<c t='str'><v>" + half + "</v></c>").repeat(2) + "</row>"), "characters");
        assertRefused(() -> read("<!--" + half + "-->"), "oversized");
        assertRefused(() -> read("<a>".repeat(100)), "deep");
        assertRefused(() -> read(times(5000, i -> "<a" + i + "/>")), "names");
        parts.put("xl/styles.xml", "<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>");
        assertRefused(() -> read(""), "DTD");
    }

    @ParameterizedTest
    @CsvSource({"'', the file is empty", "d0cf11e0a1b11ae1, password", "612c620a, not a zip", "504b0304, truncated"})
    void refusesOtherFiles(String hex, String cause) throws IOException {
        Files.write(file, HexFormat.of().parseHex(hex));
        assertRefused(() -> XlsxReading.lines(file), cause);
    }

    @Test
    void refusesToUnpackPastTheScratchLimitWhateverIsDeclared() throws IOException {
        write("<row/>".repeat(100_000));
        Executable reading =
                () -> XlsxReading.lines(file, XlsxReading.ALL, Limits.defaults().withScratchBytes(100_000));
        TransformError honest = assertThrows(TransformException.class, reading).error();
        assertThat(honest.code()).isEqualTo(ErrorCode.RUN_EXECUTION_FAILED);
        assertThat(honest.reason()).contains("OUT_OF_MEMORY_ERROR");
        assertThat(honest.failedStage()).isEqualTo(Stage.SOURCE);
        assertThat(honest.detail()).contains("--scratch-limit");
        declare(24, 100);
        assertThat(assertThrows(TransformException.class, reading).error()).isEqualTo(honest);
    }

    @Test
    void damageNeverChangesTheRows() throws IOException {
        List<String> intact = read("<row><c t='s'><v>0</v></c><c s='1'><v>45352</v></c></row>");
        byte[] bytes = Files.readAllBytes(file);
        Random random = new Random(1);
        for (int i = 0; i < bytes.length; i++) {
            byte[] flipped = bytes.clone();
            flipped[i] ^= (byte) (1 << random.nextInt(8));
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(bytes, i))) {
                // A new name each time, as the JDK shares what it knows of a zip by file and time.
                Path copy = Files.write(file.resolveSibling(i + "-" + damaged.length), damaged);
                try {
                    assertThat(XlsxReading.lines(copy)).as("byte %d", i).isEqualTo(intact);
                } catch (TransformException e) {
                    assertThat(e.error().reason().orElse(""))
                            .as("byte %d: %s", i, e)
                            .isNotEqualTo("INTERNAL_ERROR");
                }
            }
        }
    }

    private static void assertRefused(Executable reading, String cause) {
        TransformError error = assertThrows(TransformException.class, reading).error();
        assertThat(error.detail()).contains(cause);
        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
    }

    private static String times(int count, IntFunction<String> xml) {
        return IntStream.range(0, count).mapToObj(xml).collect(Collectors.joining());
    }

    private static String link(String id, String type, String target) {
        return "<Relationship Id='" + id + "' Type='" + STRICT + "/" + type + "' Target='" + target + "'/>";
    }

    /** Gives style 1 a built-in format by its number, or a custom one. */
    private void format(String format) {
        parts.put(
                "xl/styles.xml",
                "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='" + format + "'/></numFmts>"
                        + "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf/><xf numFmtId='"
                        + (format.matches("\\d+") ? format : "164") + "'/></cellXfs></styleSheet>");
    }

    /** Overwrites a field of the sheet's entry in the zip directory. */
    private void declare(int offset, int value) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int entry = new String(bytes, ISO_8859_1).lastIndexOf(SHEET) - 46;
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(entry + offset, value);
        Files.write(file, bytes);
    }

    private List<String> sheet(String name) {
        return XlsxReading.lines(file, new XlsxOptions(Optional.of(name), Optional.empty()), Limits.defaults());
    }

    private List<String> read(String rows) throws IOException {
        write(rows);
        return XlsxReading.lines(file);
    }

    private void write(String rows) throws IOException {
        parts.put(SHEET, "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
    }
}
