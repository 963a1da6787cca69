package io.github.cameltransform.internal.format.lines;

import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The header of a block, which may start with a preamble that is as wide as its rows.
 *
 * @param header its rows; none if the first line is data
 *
 */
record TableStart(List<ShapedLine> header) {
    /** More are labels and values, of which one line has the names. */
    static final int MOST_HEADER_ROWS = 3;

    /** Leaves only the rows in the block, or else the header's last row. */
    static TableStart removeFrom(Block table, Optional<Integer> statedRows, boolean statedStart) {
        List<ShapedLine> lines = table.firstLines();
        int end = statedStart ? statedRows.orElse(0) : 0;
        int start = 0;
        if (!statedStart || statedRows.isEmpty()) {
            int titles = statedStart ? 0 : titles(table, lines);
            end = firstRow(table, lines, titles);
            start = statedStart
                    ? 0
                    : Math.max(0, end - statedRows.filter(rows -> rows > 0).orElse(headerRows(table, lines, end)));
            end = statedRows.isPresent() ? start + statedRows.get() : statedStart && end > MOST_HEADER_ROWS ? 1 : end;
        }
        end = Math.min(end, lines.size());
        for (int i = 0; i < end && table.firstLines().size() > 1; i++) {
            table.removeFirst();
        }
        return new TableStart(lines.subList(start, end));
    }

    /** The lines above the first that fills most columns with names, if each of them fills far fewer. */
    private static int titles(Block table, List<ShapedLine> lines) {
        int narrow = (int) lines.stream()
                .takeWhile(line -> line.filled() <= Math.max(2, table.width() / 2) && line.filled() < table.width())
                .count();
        if (narrow == 0 || narrow >= lines.size() - 1) {
            return 0;
        }
        ShapedLine wide = lines.get(narrow);
        boolean hasNames = table.typedColumns().findAny().isPresent()
                ? table.isHeader(wide)
                : wide.hasDistinctCells() && !wide.hasTyped();
        return hasNames ? narrow : 0;
    }

    private static int firstRow(Block table, List<ShapedLine> lines, int titles) {
        ShapedLine top = lines.get(titles);
        if (titles == 0 && isData(table, lines)) {
            return 0;
        }
        int row = titles + 1;
        boolean isLabelAndValue = top.width() == 2
                && (top.label().endsWith(":") || top.shape(1) == CellShape.NUMBER || top.shape(1) == CellShape.DATE);
        boolean isWhole = top.filled() == table.width() && top.hasDistinctCells() && !isLabelAndValue;
        for (int i = row; i < lines.size() - 1; i++) {
            ShapedLine line = lines.get(i);
            List<ShapedLine> below = lines.stream()
                    .skip(i + 1L)
                    .dropWhile(other -> other.isLone() && !other.hasTyped())
                    .toList();
            boolean isLastOfWords = table.typedColumns()
                    .filter(column -> line.shape(column) == CellShape.WORDS)
                    .allMatch(column ->
                            Block.isPure(below, column) && below.get(0).shape(column) != CellShape.WORDS);
            if (isWhole
                    ? isLastOfWords && isMoreHeader(table, line)
                    : table.isHeader(line) || (i == row && isUnits(table, line))) {
                row = i + 1;
                isWhole = isWhole || (line.filled() == table.width() && line.hasDistinctCells());
            } else if (isWhole
                    ? !isLabelled(table, line)
                    : table.agreements(line) > 0 && table.contradictions(line) == 0 && line.filled() > 2) {
                break;
            }
        }
        while (row > titles + 1
                && row < lines.size() - 1
                && isLabelled(table, lines.get(row))
                && lines.get(row).isLone()) {
            row++;
        }
        return row;
    }

    /** Below a line that names every column, it takes more than a word among numbers to be no row. */
    private static boolean isMoreHeader(Block table, ShapedLine line) {
        long typed = table.typedColumns().count();
        return isUnits(table, line)
                || (table.isHeader(line)
                        && typed > 1
                        && table.contradictions(line) == typed
                        && (typed == table.width() || line.hasDistinctCells()));
    }

    /** It has words above numbers, and nothing above words. */
    private static boolean isUnits(Block table, ShapedLine line) {
        return table.contradictions(line) > 0
                && table.agreements(line) == 0
                && IntStream.range(0, line.width())
                        .allMatch(column -> table.isTyped(column) || line.shape(column) == CellShape.EMPTY)
                && (line.shape(table.firstColumn()) == CellShape.EMPTY || table.contradictions(line) > 1);
    }

    /** As "Multiplier:, 1" is above dates and rates. */
    private static boolean isLabelled(Block table, ShapedLine line) {
        return table.isTyped(table.firstColumn()) && line.shape(table.firstColumn()) == CellShape.WORDS;
    }

    /** Numbers can name columns, so it takes a sign that the first line is a row. */
    private static boolean isData(Block table, List<ShapedLine> lines) {
        ShapedLine top = lines.get(0);
        if (lines.size() < 2
                || table.agreements(top) == 0
                || table.contradictions(top) > 0
                || table.isHeader(top)
                || table.isHeader(lines.get(1))
                || isCounting(top)) {
            return false;
        }
        return top.shape(table.firstColumn()).isTyped()
                || table.typedColumns()
                        .anyMatch(column -> top.shape(column) == CellShape.DATE
                                || top.line().text(column).matches(".*\\d[.,]\\d.*|\\s*-\\d+\\s*"))
                || IntStream.range(0, top.width())
                        .anyMatch(column -> top.shape(column) == CellShape.WORDS
                                && isLikeOthers(top.line().text(column), column, lines));
    }

    /** Whether another row has that text, but for its digits. */
    private static boolean isLikeOthers(String text, int column, List<ShapedLine> lines) {
        String pattern = text.replaceAll("\\d", "0");
        return lines.stream()
                .skip(1)
                .anyMatch(
                        line -> line.line().text(column).replaceAll("\\d", "0").equals(pattern));
    }

    /** Whether it ends with three numbers or more that count up from 0 or 1. */
    private static boolean isCounting(ShapedLine line) {
        List<String> numbers = IntStream.range(0, line.width())
                .filter(column -> line.shape(column).isTyped())
                .mapToObj(line.line()::text)
                .toList();
        return numbers.size() >= 3
                && IntStream.of(0, 1)
                        .anyMatch(from -> IntStream.range(0, numbers.size())
                                .allMatch(i -> numbers.get(i).equals(String.valueOf(from + i))));
    }

    private static int headerRows(Block table, List<ShapedLine> lines, int end) {
        if (end > MOST_HEADER_ROWS
                && lines.get(end - 1).isLone()
                && lines.get(0).filled() == table.width()) {
            return end;
        }
        int rows = Math.min(end, 1);
        while (rows < end && belongsAbove(table, lines.get(end - rows - 1), lines.subList(end - rows, end))) {
            rows++;
        }
        return rows > MOST_HEADER_ROWS ? 1 : rows;
    }

    private static boolean belongsAbove(Block table, ShapedLine line, List<ShapedLine> below) {
        ShapedLine next = below.get(0);
        if (next.afterBlank() || next.afterRule() || line.cells() != next.cells() || isCounting(line)) {
            return false;
        }
        List<String> names = Header.of(below.stream().map(ShapedLine::line).toList(), List.of())
                .names();
        boolean lacksNames = !Names.repeated(names).isEmpty()
                || IntStream.range(0, table.width())
                        .anyMatch(column -> line.shape(column) != CellShape.EMPTY
                                && below.stream().allMatch(row -> row.shape(column) == CellShape.EMPTY));
        boolean namesGroups = line.shape(table.firstColumn()) == CellShape.EMPTY
                && table.filled(table.firstColumn()) > 0
                && line.filled() > 1;
        return lacksNames
                || namesGroups
                || (line.filled() == table.width()
                        && (table.width() > 2 || !line.hasTyped())
                        && !line.label().endsWith(":"));
    }
}
