package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass over a sheet's XML: its rows, and then its merged ranges. */
final class SheetCursor {
    // How deep these elements lie in a sheet.
    private static final int SHEET_DATA = 2;
    private static final int ROW = 3;
    private static final int CELL = 4;

    private static final List<String> ROW_ATTRIBUTES = List.of(
            "r",
            "spans",
            "s",
            "customFormat",
            "ht",
            "hidden",
            "customHeight",
            "outlineLevel",
            "collapsed",
            "thickTop",
            "thickBot",
            "ph");
    private static final PlainXml.Tag C = new PlainXml.Tag("c", "r", "t", "s", "cm", "vm", "ph");
    private static final PlainXml.Tag F = new PlainXml.Tag("f", "t", "ref", "si", "ca", "aca");
    private static final PlainXml.Tag V = new PlainXml.Tag("v", "xml:space");
    private static final PlainXml.Tag IS = new PlainXml.Tag("is");
    private static final List<String> TYPES = List.of("s", "n", "inlineStr", "str", "b", "e", "d");
    private static final Cell BAD = new Cell(Cell.Kind.STRING, "#VALUE!");

    private final XlsxCells meaning;
    private final XlsxArchive archive;
    private final CellRange area;
    private final MergedCells merged;
    private final PlainXml plain;
    private final PlainXml.Tag rowTag;
    private @Nullable XlsxPart parsed;
    private int row;
    private List<@Nullable Cell> cells = List.of();
    private long characters;
    private boolean defersBadCells;
    private @Nullable TransformException firstBadCell;

    /** @param merged is told the values of its ranges, even of those that start outside the area */
    SheetCursor(XlsxCells meaning, CellRange area, MergedCells merged) throws IOException {
        this.meaning = meaning;
        this.area = area;
        this.merged = merged;
        archive = meaning.archive();
        plain = new PlainXml(archive, meaning.part(), "row", List.of("worksheet", "sheetData"));
        rowTag = new PlainXml.Tag(
                "row",
                Stream.concat(
                                ROW_ATTRIBUTES.stream(),
                                Stream.of("x14ac:dyDescent").filter(name -> plain.declares("x14ac")))
                        .toArray(String[]::new));
    }

    /** The next row of the area, or null. */
    @Nullable
    Line next() throws IOException {
        while (row < area.lastRow() && (plainRow() || parsedRow())) {
            if (area.hasRow(row)) {
                return new Line(row, cells);
            }
        }
        return null;
    }

    /** From now on a bad cell is filled with a mark, and refused only by {@link #requireGoodCellsUpTo}. */
    void deferBadCells() {
        defersBadCells = true;
    }

    void requireGoodCellsUpTo(long lastRow) {
        if (firstBadCell != null && firstBadCell.error().line().orElseThrow() <= lastRow) {
            throw firstBadCell;
        }
    }

    /** Passes over the rows that are left. */
    void mergedRanges(Consumer<CellRange> each) throws IOException {
        while (plainRow()) {
            cells = List.of();
        }
        XlsxPart sheet = parsed();
        if (sheet.nextChild(1, "mergeCells")) {
            while (sheet.nextChild(2, "mergeCell")) {
                CellRange.parse(sheet.attribute("ref")).ifPresent(each);
            }
        }
    }

    /** Skips to the end, which is where the checksum is checked. */
    void finish() throws IOException {
        plain.finish();
    }

    private boolean plainRow() throws IOException {
        if (!plain.startItem(rowTag)) {
            return false;
        }
        int previous = row;
        int number = plain.number(0, row + 1);
        if (plain.gaveUp()) {
            return false;
        }
        startRow(number);
        if (!plain.isEmpty()) {
            for (int column = 0; plain.start(C); ) {
                column = plainCell(column);
            }
            plain.end(rowTag);
        }
        row = plain.gaveUp() ? previous : row;
        return !plain.gaveUp();
    }

    /** Returns the cell's column. */
    private int plainCell(int previous) {
        int column = plain.column(0, previous + 1);
        String type = plain.word(1, TYPES);
        int style = plain.number(2, 0);
        boolean formula = false;
        String value = null;
        String inline = null;
        if (!plain.isEmpty()) {
            formula = plain.start(F);
            if (formula) {
                plain.text(F);
            }
            if (plain.start(V)) {
                value = plain.text(V);
            } else if (plain.start(IS)) {
                inline = plain.stringItem(IS);
            }
            plain.end(C);
        }
        if (!plain.gaveUp() && isWanted(previous, column)) {
            add(new XlsxCells.Stored(type, style, formula, value, inline), column);
        }
        return column;
    }

    private boolean parsedRow() throws IOException {
        XlsxPart sheet = parsed();
        if (!sheet.nextChild(SHEET_DATA, "row")) {
            return false;
        }
        startRow(sheet.number(sheet.attribute("r"), row + 1));
        for (int previous = 0; sheet.nextChild(ROW, "c"); ) {
            int column = columnAfter(previous, sheet.attribute("r"));
            if (isWanted(previous, column)) {
                add(parsedCell(sheet), column);
            }
            previous = column;
        }
        return true;
    }

    private XlsxCells.Stored parsedCell(XlsxPart sheet) {
        String type = sheet.attribute("t");
        int style = sheet.number(sheet.attribute("s"), 0);
        boolean formula = false;
        String value = null;
        String inline = null;
        while (sheet.nextChild(CELL)) {
            if (sheet.is("f")) {
                formula = true;
            } else if (sheet.is("v")) {
                value = sheet.text(this::tooLong);
            } else if (sheet.is("is")) {
                inline = sheet.richText(this::tooLong);
            }
        }
        return new XlsxCells.Stored(type, style, formula, value, inline);
    }

    private XlsxPart parsed() throws IOException {
        if (parsed == null) {
            XlsxPart sheet = plain.rest();
            if (!sheet.nextChild(1, "sheetData")) {
                throw archive.damaged(meaning.part() + " is not a sheet");
            }
            parsed = sheet;
        }
        return parsed;
    }

    private void startRow(int number) {
        if (number <= row) {
            throw archive.damaged("row " + number + " is out of order");
        }
        row = number;
        cells = new ArrayList<>(cells.size());
        characters = 0;
    }

    private static int columnAfter(int previous, String reference) {
        int column = reference.isEmpty() ? previous + 1 : 0;
        for (int i = 0; i < reference.length() && column <= Line.MAX_CELLS; i++) {
            char letter = Character.toUpperCase(reference.charAt(i));
            if (letter >= 'A' && letter <= 'Z') {
                column = column * 26 + letter - 'A' + 1;
            }
        }
        return column;
    }

    private boolean isWanted(int previous, int column) {
        if (area.hasRow(row) && column > Line.MAX_CELLS) {
            throw meaning.errors()
                    .invalidAt(row, "the row has more than " + Line.MAX_CELLS + " cells. Remove some columns.");
        } else if (area.hasRow(row) && column <= previous) {
            throw archive.damaged("the cells of row " + row + " are out of order");
        }
        return area.has(row, column) || merged.startsAt(row, column);
    }

    private void add(XlsxCells.Stored stored, int column) {
        Cell cell = cell(stored, column);
        if (cell == null) {
            return;
        }
        merged.offer(row, column, cell);
        if (area.has(row, column)) {
            characters += cell.text().length();
            if (characters > Line.MAX_CHARACTERS) {
                throw tooLong();
            }
            while (cells.size() < column - area.firstColumn()) {
                cells.add(null);
            }
            cells.add(cell);
        }
    }

    private @Nullable Cell cell(XlsxCells.Stored stored, int column) {
        try {
            return meaning.of(stored, row, column);
        } catch (TransformException e) {
            if (!defersBadCells || e.error().line().isEmpty()) {
                throw e;
            }
            firstBadCell = firstBadCell == null ? e : firstBadCell;
            return BAD;
        }
    }

    private TransformException tooLong() {
        return meaning.errors()
                .invalidAt(
                        row,
                        "the row has more than " + Line.MAX_CHARACTERS
                                + " characters. Shorten it, or narrow xlsx.range.");
    }
}
