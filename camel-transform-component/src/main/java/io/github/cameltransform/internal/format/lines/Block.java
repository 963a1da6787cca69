package io.github.cameltransform.internal.format.lines;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lines that may be one table. However many they are, it keeps only the first, the last, and counts by column. */
@SuppressWarnings("EnumOrdinal") // The counts are never stored.
final class Block {
    private static final int MOST_KEPT = 60;
    private static final int MOST_BYTES_KEPT = 256 << 10;

    private final List<ShapedLine> first = new ArrayList<>();
    private final Deque<ShapedLine> last = new ArrayDeque<>();
    private final List<long[]> shapesByColumn = new ArrayList<>();
    private final NavigableMap<Integer, Long> byCells = new TreeMap<>();
    private final NavigableMap<Integer, Long> byWidth = new TreeMap<>();
    private long bytesOfFirst;
    private long bytesOfLast;
    private long lines;
    private long filled;
    private long totals;
    private long loneLines;
    private long repeats;
    private @Nullable ShapedLine names;

    Block(ShapedLine line) {
        add(line);
    }

    void add(ShapedLine line) {
        if (isRepeatedHeader(line)) {
            repeats++;
            return;
        }
        if (names == null && lines < MOST_KEPT && line.filled() > 1 && !line.hasTyped()) {
            names = line;
        }
        keepFirst(line, lines);
        keepLast(line);
        count(line, 1);
    }

    void append(Block below) {
        ShapedLine itsFirst = below.first();
        if (below.lines > 1 && isRepeatedHeader(itsFirst)) {
            below.removeFirst();
            repeats++;
        }
        names = names == null && lines < MOST_KEPT ? below.names : names;
        for (int i = 0; i < below.first.size(); i++) {
            keepFirst(below.first.get(i), lines + i);
        }
        if (below.last.size() < below.lines) {
            last.clear();
            bytesOfLast = 0;
        }
        below.last.forEach(this::keepLast);
        for (int column = 0; column < below.shapesByColumn.size(); column++) {
            long[] counts = counts(column);
            long[] more = below.counts(column);
            Arrays.setAll(counts, shape -> counts[shape] + more[shape]);
        }
        below.byCells.forEach((cells, count) -> byCells.merge(cells, count, Long::sum));
        below.byWidth.forEach((width, count) -> byWidth.merge(width, count, Long::sum));
        lines += below.lines;
        filled += below.filled;
        totals += below.totals;
        loneLines += below.loneLines;
        repeats += below.repeats;
    }

    /** As a report repeats it on each page. In a table of words alone, that could be a row. */
    boolean isRepeatedHeader(ShapedLine line) {
        return names != null && line.repeats(names) && contradictions(line) > 0;
    }

    ShapedLine removeFirst() {
        ShapedLine line = first.remove(0);
        last.remove(line);
        count(line, -1);
        return line;
    }

    ShapedLine removeLast() {
        ShapedLine line = last.removeLast();
        first.remove(line);
        count(line, -1);
        return line;
    }

    private void keepFirst(ShapedLine line, long place) {
        if (place == first.size() && place < MOST_KEPT && (place < 3 || bytesOfFirst < MOST_BYTES_KEPT)) {
            first.add(line);
            bytesOfFirst += line.size();
        }
    }

    private void keepLast(ShapedLine line) {
        last.add(line);
        bytesOfLast += line.size();
        while (last.size() > MOST_KEPT || (last.size() > 3 && bytesOfLast > MOST_BYTES_KEPT)) {
            bytesOfLast -= last.remove().size();
        }
    }

    private void count(ShapedLine line, long times) {
        for (int column = 0; column < line.width(); column++) {
            counts(column)[line.shape(column).ordinal()] += times;
        }
        byCells.merge(line.cells(), times, Long::sum);
        byWidth.merge(line.width(), times, Long::sum);
        byCells.remove(line.cells(), 0L);
        byWidth.remove(line.width(), 0L);
        lines += times;
        filled += times * line.filled();
        totals += line.isTotal() ? times : 0;
        loneLines += line.isLone() ? times : 0;
    }

    private long[] counts(int column) {
        while (shapesByColumn.size() <= column) {
            shapesByColumn.add(new long[CellShape.values().length]);
        }
        return shapesByColumn.get(column);
    }

    long count(int column, CellShape shape) {
        return column < shapesByColumn.size() ? shapesByColumn.get(column)[shape.ordinal()] : 0;
    }

    long typed(int column) {
        return count(column, CellShape.NUMBER) + count(column, CellShape.YEAR) + count(column, CellShape.DATE);
    }

    long filled(int column) {
        return typed(column) + count(column, CellShape.WORDS) + count(column, CellShape.MARKER);
    }

    /** Whether the column holds numbers or dates, but for a header or a few notes. */
    boolean isTyped(int column) {
        long words = count(column, CellShape.WORDS);
        return typed(column) > 0 && words <= 2 * typed(column) && words <= MOST_KEPT / 4 + typed(column) / 10;
    }

    /** A sheet's table may start further right than A. */
    int firstColumn() {
        return (int) IntStream.range(0, width())
                .takeWhile(column -> filled(column) == 0)
                .count();
    }

    /** Whether these lines have numbers or dates in the column, and no words between the first and the last of them. */
    static boolean isPure(List<ShapedLine> lines, int column) {
        int[] typed = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).shape(column).isTyped())
                .toArray();
        return typed.length > 1
                && IntStream.range(typed[0], typed[typed.length - 1])
                        .noneMatch(i -> lines.get(i).shape(column) == CellShape.WORDS);
    }

    IntStream typedColumns() {
        return IntStream.range(0, width()).filter(this::isTyped);
    }

    /** In how many typed columns the line has a value of their kind. */
    long agreements(ShapedLine line) {
        return typedColumns()
                .filter(column -> line.shape(column).isTyped() && !contradicts(line, column))
                .count();
    }

    /** In how many it has words, or a date among numbers. */
    long contradictions(ShapedLine line) {
        return typedColumns().filter(column -> contradicts(line, column)).count();
    }

    private boolean contradicts(ShapedLine line, int column) {
        return line.shape(column) == CellShape.WORDS
                || (line.shape(column) == CellShape.DATE && 2 * count(column, CellShape.DATE) <= typed(column));
    }

    /** Whether the line names the typed columns, with words or with years above other numbers. */
    boolean isHeader(ShapedLine line) {
        long years = typedColumns()
                .filter(column ->
                        line.shape(column) == CellShape.YEAR && 2 * count(column, CellShape.YEAR) <= typed(column))
                .count();
        long named = contradictions(line) + (years > 1 || contradictions(line) > 0 ? years : 0);
        return line.filled() > 1 && named > 0 && (agreements(line) == years || named > 2 * (agreements(line) - years));
    }

    boolean startsWithHeader() {
        return isHeader(first());
    }

    ShapedLine first() {
        return first.get(0);
    }

    ShapedLine last() {
        return last.getLast();
    }

    List<ShapedLine> firstLines() {
        return List.copyOf(first);
    }

    List<ShapedLine> lastLines() {
        return List.copyOf(last);
    }

    /** Up to the last cell that any line fills. */
    int width() {
        return byWidth.lastKey();
    }

    /** How many lines have each number of cells. */
    NavigableMap<Integer, Long> byCells() {
        return byCells;
    }

    long lines() {
        return lines;
    }

    long filledCells() {
        return filled;
    }

    long totals() {
        return totals;
    }

    long loneLines() {
        return loneLines;
    }

    long repeatedHeaders() {
        return repeats;
    }
}
