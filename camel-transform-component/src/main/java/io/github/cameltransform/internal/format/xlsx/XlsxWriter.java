package io.github.cameltransform.internal.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.api.Column;
import io.github.cameltransform.internal.format.csv.CsvTableWriter;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.scratch.ScratchOutput;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Iterator;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes a table as a workbook of one sheet. It is not compressed, because zlib's bytes differ between hosts. */
public final class XlsxWriter extends CsvTableWriter {
    /** Not 1980-01-01, for which the JDK adds a second time that depends on the zone. */
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private static final int MAX_NAME_LENGTH = 31;
    private static final String PROLOG = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
    private static final String CONTENT_TYPES =
            """
            <Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">\
            <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>\
            <Default Extension="xml" ContentType="application/xml"/>\
            <Override PartName="/xl/workbook.xml" ContentType="%1$s.sheet.main+xml"/>\
            <Override PartName="/xl/styles.xml" ContentType="%1$s.styles+xml"/>\
            <Override PartName="/xl/worksheets/sheet1.xml" ContentType="%1$s.worksheet+xml"/>\
            </Types>""".formatted("application/vnd.openxmlformats-officedocument.spreadsheetml");
    private static final String RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    /** A cell of a workbook is text or a formula by its markup, so no text needs a guard. */
    @Override
    public Cells cells(boolean spreadsheetSafe) {
        return Cells.TEXT;
    }

    @Override
    public boolean isLossless(List<? extends Column> columns, boolean spreadsheetSafe) {
        return false;
    }

    @Override
    public Path finish(
            Path csv, String table, List<? extends Column> columns, long rowCount, Sandbox sandbox, Workspace workspace)
            throws IOException {
        Path workbook = sandbox.file(csv.getFileName() + "-workbook");
        try (InputStream bytes = Files.newInputStream(csv)) {
            write(table, columns, rowCount, readBack(bytes).iterator(), workbook, workspace);
        }
        Files.delete(csv);
        return workbook;
    }

    /** The file is a path in scratch space at which there is nothing yet. */
    static void write(
            String tableName,
            List<? extends Column> columns,
            long rowCount,
            Iterator<List<@Nullable String>> rows,
            Path file,
            Workspace workspace)
            throws IOException {
        XlsxSheet sheet = new XlsxSheet(tableName, columns, rowCount);
        // A stored entry states its size and checksum before its bytes.
        Path staged = workspace.newFile("sheet.xml");
        try {
            CRC32 checksum = new CRC32();
            try (Writer xml = new BufferedWriter(
                    new OutputStreamWriter(new CheckedOutputStream(new ScratchOutput(staged), checksum), UTF_8))) {
                xml.write(PROLOG);
                sheet.write(rows, xml, workspace);
            }
            try (ZipOutputStream zip = new ZipOutputStream(new ScratchOutput(file));
                    InputStream bytes = workspace.watched(Files.newInputStream(staged))) {
                put(zip, "[Content_Types].xml", CONTENT_TYPES);
                put(zip, "_rels/.rels", links(link(1, "officeDocument", "xl/workbook.xml")));
                put(zip, "xl/workbook.xml", workbook(tableName));
                put(
                        zip,
                        "xl/_rels/workbook.xml.rels",
                        links(link(1, "worksheet", "worksheets/sheet1.xml") + link(2, "styles", "styles.xml")));
                put(zip, "xl/styles.xml", XlsxSheet.styles());
                begin(zip, "xl/worksheets/sheet1.xml", Files.size(staged), checksum);
                bytes.transferTo(zip);
            }
        } finally {
            Files.deleteIfExists(staged);
        }
    }

    private static String workbook(String tableName) {
        String name = tableName.replaceAll("[\\[\\]:*?/\\\\\\p{Cntrl}\\x{D800}-\\x{DFFF}\\x{FFFE}-\\x{10FFFF}]", "_");
        name = name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH)).replaceAll("^'|'$", "_");
        // Excel keeps the name History for itself.
        if (name.isBlank() || name.equalsIgnoreCase("history")) {
            name = name.strip() + "_";
        }
        return "<workbook xmlns=\"" + XlsxSheet.NAMESPACE + "\" xmlns:r=\"" + RELATIONS + "\"><sheets><sheet name=\""
                + XlsxSheet.escaped(name).replace("\"", "&quot;")
                + "\" sheetId=\"1\" r:id=\"rId1\"/></sheets></workbook>";
    }

    private static String links(String links) {
        return "<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">" + links
                + "</Relationships>";
    }

    private static String link(int id, String type, String target) {
        return "<Relationship Id=\"rId" + id + "\" Type=\"" + RELATIONS + "/" + type + "\" Target=\"" + target + "\"/>";
    }

    private static void put(ZipOutputStream zip, String name, String xml) throws IOException {
        byte[] bytes = (PROLOG + xml).getBytes(UTF_8);
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        begin(zip, name, bytes.length, checksum);
        zip.write(bytes);
    }

    private static void begin(ZipOutputStream zip, String name, long size, CRC32 checksum) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setTimeLocal(ENTRY_TIME);
        entry.setSize(size);
        entry.setCrc(checksum.getValue());
        zip.putNextEntry(entry);
    }

    @Override
    public int longestText() {
        return XlsxSheet.MAX_CHARACTERS;
    }
}
