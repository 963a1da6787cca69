package io.github.cameltransform.internal.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds the workbook of a test. Its sheets are XML, or a grid with a row on each line and {@code |} between the cells. */
final class TestWorkbook {
    private final Map<String, String> parts = new TreeMap<>();
    private final List<String> sheets = new ArrayList<>();
    private final StringBuilder links = new StringBuilder(link("strings", "sharedStrings", "strings.xml"));

    /** Digits are a number, and a cell that starts with = is a formula that was never calculated. An empty row is left out. */
    TestWorkbook sheet(String name, String grid, String... merged) {
        StringBuilder rows = new StringBuilder();
        List<String> lines = grid.lines().toList();
        for (int row = 1; row <= lines.size(); row++) {
            if (!lines.get(row - 1).isEmpty()) {
                rows.append(Stream.of(lines.get(row - 1).split("\\|", -1))
                        .map(TestWorkbook::cell)
                        .collect(joining("", "<row r=\"" + row + "\">", "</row>")));
            }
        }
        return sheetXml(
                name,
                "<worksheet><sheetData>" + rows + "</sheetData>"
                        + Stream.of(merged)
                                .map(range -> "<mergeCell ref=\"" + range + "\"/>")
                                .collect(joining("", "<mergeCells>", "</mergeCells>"))
                        + "</worksheet>");
    }

    /** A name that starts with a dot is hidden. */
    TestWorkbook sheetXml(String name, String xml) {
        String id = "sheet" + sheets.size();
        sheets.add("<sheet name='" + name + "' id='" + id + "'" + (name.startsWith(".") ? " state='hidden'/>" : "/>"));
        links.append(link(id, "worksheet", id + ".xml"));
        parts.put("xl/" + id + ".xml", xml);
        return this;
    }

    TestWorkbook strings(String xml) {
        parts.put("xl/strings.xml", xml);
        return this;
    }

    Path saveIn(Path directory) throws IOException {
        parts.put("xl/workbook.xml", "<workbook><sheets>" + String.join("", sheets) + "</sheets></workbook>");
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
        Path file = Files.createTempFile(directory, "book", ".xlsx");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        return file;
    }

    private static String cell(String text) {
        if (text.isEmpty()) {
            return "<c/>";
        } else if (text.startsWith("=")) {
            return "<c><f>" + text.substring(1) + "</f></c>";
        }
        return text.matches("\\d+")
                ? "<c><v>" + text + "</v></c>"
                : "<c t=\"inlineStr\"><is><t>" + text + "</t></is></c>";
    }

    private static String link(String id, String type, String target) {
        return "<Relationship Id='" + id + "' Type='/" + type + "' Target='" + target + "'/>";
    }
}
