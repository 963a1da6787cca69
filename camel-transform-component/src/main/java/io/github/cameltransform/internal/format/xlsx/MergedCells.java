package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The merged ranges that reach into some cells of a sheet. A range's value is that of its top left cell. It serves one pass over the rows. */
final class MergedCells {
    static final int MAX_RANGES = 500_000;

    private static final Comparator<CellRange> BY_START =
            Comparator.comparingInt(CellRange::firstRow).thenComparingInt(CellRange::firstColumn);

    private record Filled(CellRange range, Cell value) {}

    private final CellRange cells;
    private final SourceErrors errors;
    private final List<CellRange> ranges = new ArrayList<>();
    /** The first range whose start the reader has not passed. */
    private int next;
    /** Those whose values have been read, in order, but whose rows have not been reached. */
    private final Deque<Filled> waiting = new ArrayDeque<>();

    private long charactersAbove;

    MergedCells(CellRange cells, SourceErrors errors) {
        this.cells = cells;
        this.errors = errors;
    }

    static MergedCells none(SourceErrors errors) {
        return new MergedCells(CellRange.ALL, errors);
    }

    void add(CellRange range) {
        if (range.overlaps(cells)) {
            if (ranges.size() == MAX_RANGES) {
                throw errors.invalid("cannot be read: it has more than " + MAX_RANGES
                        + " merged ranges. Read it in parts with xlsx.range, or remove xlsx.fill_merged.");
            }
            ranges.add(range);
        }
    }

    void sort() {
        ranges.sort(BY_START);
    }

    /** The cells must be asked for in the sheet's order. */
    boolean startsAt(int row, int column) {
        for (; next < ranges.size(); next++) {
            CellRange range = ranges.get(next);
            if (range.firstRow() > row || (range.firstRow() == row && range.firstColumn() >= column)) {
                return range.firstRow() == row && range.firstColumn() == column;
            }
        }
        return false;
    }

    /** Keeps the value if a range starts at this cell. */
    void offer(int row, int column, Cell value) {
        if (startsAt(row, column) && !value.text().isEmpty()) {
            charactersAbove += row < cells.firstRow() ? value.text().length() : 0;
            requireShort(charactersAbove, cells.firstRow());
            waiting.add(new Filled(ranges.get(next++), value));
        }
    }

    /**
     * The header's rows, with a merged cell's name in each column that it spans, once. Where {@link Header#of} continues
     * the name by itself the cell stays empty, since a name there would end the groups below it.
     */
    List<Line> spread(List<Line> header) {
        List<List<@Nullable Cell>> rows = header.stream()
                .<List<@Nullable Cell>>map(line -> new ArrayList<>(line.cells()))
                .toList();
        CellRange span = cells.inRows(
                header.get(0).number(), header.get(header.size() - 1).number());
        long[] characters = new long[rows.size()];
        for (Filled merge : waiting) {
            if (merge.range().overlaps(span)) {
                int row = Math.max(0, merge.range().firstRow() - span.firstRow());
                for (int place = firstPlace(merge.range()); place <= lastPlace(merge.range(), span); place++) {
                    characters[row] += merge.value().text().length();
                    requireShort(characters[row], span.firstRow() + row);
                    if (place == firstPlace(merge.range())
                            || hasText(header.subList(0, row), place)
                            || !hasText(header.subList(row + 1, header.size()), place)) {
                        set(rows.get(row), place, merge.value());
                    }
                }
            }
        }
        return IntStream.range(0, rows.size())
                .mapToObj(i -> new Line(header.get(i).number(), rows.get(i)))
                .toList();
    }

    /**
     * The rows with each range's value in all its cells that lie in the table, those of rows that the sheet leaves out too.
     *
     * @param rows all that stand above the footer
     * @param footerRow the first row of the footer, once the rows have ended
     */
    Line.Reader filled(Line.Reader rows, CellRange table, LongSupplier footerRow) {
        return new Line.Reader() {
            private final List<Filled> open = new ArrayList<>();
            private long number = table.firstRow() - 1L;
            private @Nullable Line ahead;
            private boolean ended;

            @Override
            public @Nullable Line next() throws IOException {
                while (!ended && (ahead == null || ahead.number() <= number)) {
                    ahead = rows.next();
                    ended = ahead == null;
                }
                number++;
                openRanges();
                Line stored = ahead;
                if (open.isEmpty() && stored != null) {
                    // A range that starts left of the area may start in a row that is otherwise empty.
                    number = waiting.isEmpty()
                            ? stored.number()
                            : Math.min(
                                    stored.number(), waiting.getFirst().range().firstRow());
                    openRanges();
                }
                if (stored != null && stored.number() == number) {
                    return open.isEmpty() ? stored : fill(stored.cells());
                }
                return stored != null || (!open.isEmpty() && number < footerRow.getAsLong() && table.hasRow(number))
                        ? fill(List.of())
                        : null;
            }

            private void openRanges() {
                while (!waiting.isEmpty() && waiting.getFirst().range().firstRow() <= number) {
                    open.add(waiting.remove());
                }
                open.removeIf(merge -> merge.range().lastRow() < number);
            }

            private Line fill(List<@Nullable Cell> stored) {
                List<@Nullable Cell> row = new ArrayList<>(stored);
                BitSet taken = new BitSet();
                long characters = 0;
                for (Filled merge : open) {
                    for (int place = firstPlace(merge.range()); place <= lastPlace(merge.range(), table); place++) {
                        if (taken.get(place)) {
                            throw errors.invalidAt(
                                    number,
                                    "the merged range " + merge.range().text()
                                            + " overlaps another. Unmerge it, or remove xlsx.fill_merged.");
                        }
                        taken.set(place);
                        characters += merge.value().text().length();
                        set(row, place, merge.value());
                    }
                }
                requireShort(characters, number);
                return new Line(number, row);
            }

            @Override
            public void close() throws IOException {
                rows.close();
            }
        };
    }

    private int firstPlace(CellRange range) {
        return Math.max(0, range.firstColumn() - cells.firstColumn());
    }

    private static int lastPlace(CellRange range, CellRange within) {
        return Math.min(Math.min(range.lastColumn(), within.lastColumn()), Line.MAX_CELLS) - within.firstColumn();
    }

    private static boolean hasText(List<Line> rows, int place) {
        return rows.stream().anyMatch(row -> !row.text(place).isBlank());
    }

    private static void set(List<@Nullable Cell> row, int place, Cell value) {
        while (row.size() <= place) {
            row.add(null);
        }
        row.set(place, value);
    }

    private void requireShort(long characters, long row) {
        if (characters > Line.MAX_CHARACTERS) {
            throw errors.invalidAt(
                    row,
                    "with its merged cells filled, the row has more than " + Line.MAX_CHARACTERS
                            + " characters. Shorten it, or narrow xlsx.range.");
        }
    }
}
