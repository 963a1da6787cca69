package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.support.SheetColumns;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rectangle of a sheet. Rows and columns count from 1, and both ends are included. */
record CellRange(int firstRow, int firstColumn, int lastRow, int lastColumn) {
    static final CellRange ALL = new CellRange(1, 1, Integer.MAX_VALUE, Line.MAX_CELLS);

    private static final Pattern CORNERS =
            Pattern.compile("\\$?([A-Z]{1,3})\\$?([1-9]\\d{0,6}):\\$?([A-Z]{1,3})\\$?([1-9]\\d{0,6})");

    /** From its top left and bottom right cells, as in {@code A5:F15}. */
    static Optional<CellRange> parse(String text) {
        Matcher corners = CORNERS.matcher(text.toUpperCase(Locale.ROOT));
        if (!corners.matches()) {
            return Optional.empty();
        }
        return Optional.of(new CellRange(
                        Integer.parseInt(corners.group(2)),
                        SheetColumns.number(corners.group(1)),
                        Integer.parseInt(corners.group(4)),
                        SheetColumns.number(corners.group(3))))
                .filter(range -> range.overlaps(range));
    }

    boolean hasRow(long row) {
        return row >= firstRow && row <= lastRow;
    }

    boolean has(int row, int column) {
        return hasRow(row) && column >= firstColumn && column <= lastColumn;
    }

    boolean overlaps(CellRange other) {
        return Math.max(firstRow, other.firstRow) <= Math.min(lastRow, other.lastRow)
                && Math.max(firstColumn, other.firstColumn) <= Math.min(lastColumn, other.lastColumn);
    }

    /** The same columns in other rows. */
    CellRange inRows(long first, long last) {
        return new CellRange(
                (int) Math.min(first, Integer.MAX_VALUE),
                firstColumn,
                (int) Math.min(last, Integer.MAX_VALUE),
                lastColumn);
    }

    /** Its first so many columns. */
    CellRange narrowedTo(int width) {
        return new CellRange(firstRow, firstColumn, lastRow, Math.min(lastColumn, firstColumn + width - 1));
    }

    String text() {
        return SheetColumns.letters(firstColumn) + firstRow + ":" + SheetColumns.letters(lastColumn) + lastRow;
    }
}
