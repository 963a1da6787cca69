package io.github.cameltransform.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The rows of {@link SalesCsv} as a spreadsheet program saves them: compressed, with numbers, dates and shared strings. */
final class SavedWorkbook {
    private static final String MAIN = "xmlns=\"http://schemas.openxmlformats.org/spreadsheetml/2006/main\"";
    private static final String RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final int SERIAL_OF_1970 = 25_569;

    private final Map<String, Integer> strings = new LinkedHashMap<>();

    private SavedWorkbook() {}

    /** The file, written unless an earlier run left it. */
    static Path in(Path directory, int rows) throws IOException {
        Path file = directory.resolve("sales-" + rows + "-saved.xlsx");
        if (!Files.exists(file)) {
            Path clean = SalesCsv.in(directory, rows);
            Path partial = directory.resolve("sales.part");
            try (BufferedReader lines = Files.newBufferedReader(clean);
                    ZipOutputStream zip =
                            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
                new SavedWorkbook().write(lines, zip);
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }

    private void write(BufferedReader lines, ZipOutputStream zip) throws IOException {
        put(zip, "[Content_Types].xml", """
                <Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
                <Override PartName="/xl/workbook.xml" ContentType="%1$s.sheet.main+xml"/>
                <Override PartName="/xl/styles.xml" ContentType="%1$s.styles+xml"/>
                <Override PartName="/xl/sharedStrings.xml" ContentType="%1$s.sharedStrings+xml"/>
                </Types>""".formatted("application/vnd.openxmlformats-officedocument.spreadsheetml"));
        put(
                zip,
                "xl/workbook.xml",
                "<workbook " + MAIN + " xmlns:r=\"" + RELATIONS
                        + "\"><sheets><sheet name=\"sales\" sheetId=\"1\" r:id=\"a\"/></sheets></workbook>");
        put(zip, "xl/_rels/workbook.xml.rels", """
                <Relationships><Relationship Id="a" Type="%1$s/worksheet" Target="worksheets/sheet1.xml"/>
                <Relationship Id="b" Type="%1$s/styles" Target="styles.xml"/>
                <Relationship Id="c" Type="%1$s/sharedStrings" Target="sharedStrings.xml"/></Relationships>""".formatted(RELATIONS));
        put(
                zip,
                "xl/styles.xml",
                "<styleSheet " + MAIN + "><cellXfs><xf numFmtId=\"0\"/><xf numFmtId=\"14\"/></cellXfs></styleSheet>");
        put(zip, "xl/worksheets/sheet1.xml", "<worksheet " + MAIN + "><sheetData>");
        int row = 0;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            StringBuilder xml = new StringBuilder("<row r=\"" + ++row + "\" spans=\"1:6\">");
            char column = 'A';
            for (String cell : line.split(",", -1)) {
                xml.append("<c r=\"")
                        .append(column++)
                        .append(row)
                        .append('"')
                        .append(content(cell))
                        .append("</c>");
            }
            zip.write(xml.append("</row>").toString().getBytes(UTF_8));
        }
        zip.write("</sheetData></worksheet>".getBytes(UTF_8));
        put(
                zip,
                "xl/sharedStrings.xml",
                strings.keySet().stream()
                        .map(text -> "<si><t>" + text + "</t></si>")
                        .collect(joining("", "<sst " + MAIN + ">", "</sst>")));
    }

    private String content(String cell) {
        if (Character.isLetter(cell.charAt(0))) {
            return " t=\"s\"><v>" + strings.computeIfAbsent(cell, text -> strings.size()) + "</v>";
        } else if (cell.contains("-")) {
            return " s=\"1\"><v>" + (LocalDate.parse(cell).toEpochDay() + SERIAL_OF_1970) + "</v>";
        }
        // As a number, an amount would lose its last zero and no longer be the clean CSV's.
        return (cell.contains(".") && cell.endsWith("0") ? " t=\"str\"><v>" : "><v>") + cell + "</v>";
    }

    private static void put(ZipOutputStream zip, String name, String xml) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(xml.getBytes(UTF_8));
    }
}
