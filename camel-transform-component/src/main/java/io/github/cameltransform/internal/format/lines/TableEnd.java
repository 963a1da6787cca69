package io.github.cameltransform.internal.format.lines;

import java.util.List;
import java.util.stream.IntStream;

/** Finds the totals, trailers and notes that follow a block's last row with nothing to set them off. */
final class TableEnd {
    private static final int WORDS_OF_A_SENTENCE = 4;

    private TableEnd() {}

    static void removeFooter(Block table) {
        for (int count = footerLines(table); count > 0; count = footerLines(table)) {
            for (int i = 0; i < count; i++) {
                table.removeLast();
            }
        }
    }

    private static int footerLines(Block table) {
        List<ShapedLine> lines = table.lastLines();
        // A header and a row stay.
        int most = (int) Math.min(lines.size() - 1, table.lines() - 2);
        if (most <= 0) {
            return 0;
        }
        int bare = 0;
        while (bare < most && isBare(table, lines.get(lines.size() - 1 - bare))) {
            bare++;
        }
        List<ShapedLine> ending = lines.subList(lines.size() - bare, lines.size());
        if (ending.stream().filter(line -> isMisplaced(table, line)).count() > 1) {
            return bare;
        }
        int rows = (int) ending.stream().takeWhile(line -> !isNote(table, line)).count();
        return rows < bare ? bare - rows : isTrailer(table, table.last()) ? 1 : 0;
    }

    /** Half of its cells at most are filled, and none with a number or a date where the rows have one. */
    private static boolean isBare(Block table, ShapedLine line) {
        return 2 * line.filled() <= table.width() && table.agreements(line) == 0;
    }

    private static boolean isNote(Block table, ShapedLine line) {
        boolean isShort = line.cells() > 0 && line.cells() < table.width();
        return ((line.afterBlank() || line.afterRule())
                        && (isShort || table.typedColumns().findAny().isPresent()))
                || line.isPlainlyNote()
                || hasWordsAmongNumbers(table, line)
                || (isShort
                        && (line.startsAsNote()
                                || (line.isLone() && line.label().split(" ", -1).length >= WORDS_OF_A_SENTENCE)));
    }

    private static boolean hasWordsAmongNumbers(Block table, ShapedLine line) {
        return table.typedColumns()
                .anyMatch(column -> line.shape(column) == CellShape.WORDS && holdsNoWords(table, column));
    }

    private static boolean holdsNoWords(Block table, int column) {
        // The first lines may be a preamble, with a number here and there.
        List<ShapedLine> rows = table.lastLines();
        int header = IntStream.range(0, rows.size() / 2)
                .filter(i -> table.isHeader(rows.get(i))
                        && rows.get(i).filled() == table.width()
                        && !rows.get(i).hasTyped())
                .max()
                .orElse(0);
        return table.isTyped(column) && Block.isPure(rows.subList(header, rows.size()), column);
    }

    /** It has words among numbers, or its one value is not in the first column, which the rows fill. */
    private static boolean isMisplaced(Block table, ShapedLine line) {
        int first = table.firstColumn();
        return hasWordsAmongNumbers(table, line)
                || (line.isLone()
                        && line.shape(first) == CellShape.EMPTY
                        && table.filled(first) > 0.75 * table.lines());
    }

    private static boolean isTrailer(Block table, ShapedLine line) {
        if (line.cells() == 1 && table.loneLines() == 1 && line.label().matches("0*" + (table.lines() - 2))) {
            return true; // It counts the rows.
        } else if (line.isTotal()) {
            // Where other rows are called so, it is a category.
            return table.totals() == 1;
        }
        boolean isSparse = IntStream.range(0, table.width())
                .anyMatch(column -> line.shape(column) == CellShape.EMPTY
                        && table.filled(column) >= table.lines() - 3
                        && table.filled(column) > 1);
        boolean isOdd = table.byCells().getOrDefault(line.cells(), 0L) <= 2
                && table.byCells().size() > 1;
        boolean isSetOff = line.afterBlank()
                || (line.afterRule()
                        && table.lastLines().stream()
                                        .filter(ShapedLine::afterRule)
                                        .count()
                                <= 3);
        if (line.shape(table.firstColumn()) == CellShape.WORDS && holdsNoWords(table, table.firstColumn())) {
            return isOdd
                    || isSetOff
                    || line.startsAsNote()
                    || (isSparse && table.count(table.firstColumn(), CellShape.DATE) > 0);
        }
        return (line.isPlainlyNote() && isSparse)
                || (line.startsAsNote() && (isOdd || isSetOff))
                || (isSetOff && isSparse && 2 * line.filled() <= table.width());
    }
}
