package io.github.cameltransform.internal.format.lines;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The largest table among the lines of a file or the rows of a sheet, as {@code init} sees it. */
public final class FoundTable {
    private final Block rows;
    private final TableStart start;
    private final long lines;
    private final long linesOfFile;
    private final boolean hasRules;
    private final boolean namesTypedColumns;

    private FoundTable(Blocks blocks, Block table, ObjectNode stated) {
        if (!stated.has("footer") && !stated.has("only")) {
            TableEnd.removeFooter(table);
        }
        Optional<Integer> headerRows = stated.has("only")
                        || !stated.path("header").asBoolean(true)
                ? Optional.of(0)
                : Optional.of(stated.path("header_rows").asInt(1))
                        .filter(any -> stated.has("header_rows") || stated.has("header") || stated.has("names"));
        long before = table.lines();
        List<ShapedLine> firstLines = table.firstLines();
        List<ShapedLine> headers = firstLines.stream().filter(table::isHeader).toList();
        start = TableStart.removeFrom(table, headerRows, stated.has("skip") || stated.has("range"));
        rows = table;
        lines = before
                - (start.header().isEmpty()
                        ? before - table.lines()
                        : firstLines.indexOf(start.header().get(0)));
        linesOfFile = blocks.lines();
        hasRules = blocks.hasRules();
        namesTypedColumns = start.header().stream().anyMatch(headers::contains);
    }

    /**
     * Nothing, if no line fills two cells.
     *
     * @param rowsHaveEnds whether it means anything how many empty cells a line ends with
     * @param stated the options that the user gave, which the lines already obey as to which of them there are
     */
    public static Optional<FoundTable> among(Line.Reader lines, boolean rowsHaveEnds, ObjectNode stated)
            throws IOException {
        Blocks blocks = Blocks.of(lines, rowsHaveEnds);
        return blocks.largest().map(table -> new FoundTable(blocks, table, stated));
    }

    public List<Line> header() {
        return start.header().stream().map(ShapedLine::line).toList();
    }

    public long firstLine() {
        return start.header().isEmpty() ? firstRow() : start.header().get(0).number();
    }

    public long firstRow() {
        return rows.first().number();
    }

    /** The number of the line on which the last row starts. */
    public long lastRow() {
        return rows.last().number();
    }

    /** The last line above whatever follows the table; the greatest number if nothing does. */
    public long lastLine() {
        return rows.last().lastLine();
    }

    public boolean hasRowsOf(int cells) {
        return rows.byCells().containsKey(cells);
    }

    public boolean endsWithShortRow(int columns) {
        return rows.last().cells() < columns && rows.last().lastLine() == Long.MAX_VALUE;
    }

    /** Up to the last column that a row fills. */
    public int width() {
        return rows.width();
    }

    /** Its header and rows. */
    public long lines() {
        return lines;
    }

    /** The lines that speak for this way of splitting them: the rows of the usual length, and a header that fits them. */
    public long regularLines() {
        Map.Entry<Integer, Long> usual = Collections.max(rows.byCells().entrySet(), Map.Entry.comparingByValue());
        int cells = start.header().stream().mapToInt(ShapedLine::cells).max().orElse(usual.getKey());
        long fitting = rows.byCells().subMap(2, true, Math.max(2, cells), true).values().stream()
                .mapToLong(Long::longValue)
                .sum();
        return cells == 0
                ? lines - rows.loneLines()
                : !hasRows()
                        ? 1
                        : Math.max(
                                usual.getKey() > 1 ? usual.getValue() : 0,
                                fitting + start.header().size());
    }

    /** Whether its header has words above numbers or dates. */
    public boolean hasEvidentHeader() {
        return namesTypedColumns;
    }

    public boolean hasNumbers() {
        return rows.typedColumns().anyMatch(column -> rows.count(column, CellShape.DATE) == 0);
    }

    public long typedColumns() {
        return rows.typedColumns().count();
    }

    /** Whether every row has as many cells as the first. */
    public boolean isUniform() {
        return rows.byCells().size() == 1;
    }

    /** Whether the file has nothing else but blank lines. */
    public boolean isAll() {
        return lines == linesOfFile && !hasRules && rows.repeatedHeaders() == 0;
    }

    public long linesOfFile() {
        return linesOfFile;
    }

    boolean hasRows() {
        return start.header().isEmpty()
                || firstRow() > start.header().get(start.header().size() - 1).number();
    }

    Block rows() {
        return rows;
    }
}
