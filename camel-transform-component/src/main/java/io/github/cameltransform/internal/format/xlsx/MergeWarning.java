package io.github.cameltransform.internal.format.xlsx;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the first merged range in a table, whose cells are read as they are stored: all but the top left one empty. */
final class MergeWarning implements Consumer<CellRange> {
    private final CellRange rows;
    private final CellRange header;
    private @Nullable CellRange firstInRows;
    private @Nullable CellRange firstInHeader;

    /** @param rows all that the table's rows may take; where they end is known only later */
    MergeWarning(CellRange rows, boolean namedByRowAbove) {
        this.rows = rows;
        header = rows.inRows(rows.firstRow() - 1L, namedByRowAbove ? rows.firstRow() - 1L : 0);
    }

    @Override
    public void accept(CellRange range) {
        if (range.overlaps(header)) {
            firstInHeader = firstInHeader == null ? range : firstInHeader;
        } else if (range.overlaps(rows) && (firstInRows == null || range.firstRow() < firstInRows.firstRow())) {
            firstInRows = range;
        }
    }

    Stream<String> upTo(long lastRow) {
        return Stream.concat(
                Stream.ofNullable(firstInHeader)
                        .map(
                                range -> "the header has merged cells, such as " + range.text()
                                        + ", which name only their first column. If it has several rows, state how many as xlsx.header_rows"),
                Stream.ofNullable(firstInRows)
                        .filter(range -> range.firstRow() <= lastRow)
                        .map(
                                range -> "the table has merged cells, first " + range.text()
                                        + ", and only the top left cell of a merged range has its value. To give it to them all, state xlsx.fill_merged: true"));
    }
}
