package io.github.cameltransform.internal.format.lines;

import io.github.cameltransform.api.TransformException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The first lines of a CSV file or a sheet, from which its header is found. Blank lines are left out; their numbers say
 * where they were.
 *
 * @param failure what cut the reading short, if anything did
 */
public record Head(List<Entry> entries, Optional<TransformException> failure) {
    private static final int MOST_LINES = 120;
    private static final int MOST_CHARACTERS = 1 << 20;

    /** A line that is not blank. A row of only separators right below it is kept, as it counts among header rows. */
    public record Entry(Line line, boolean blankBelow, Optional<Line> emptyCellsBelow) {
        public Entry(Line line, boolean blankBelow) {
            this(line, blankBelow, Optional.empty());
        }

        boolean fillsOnlyFirstCell() {
            return line.filledWidth() == 1;
        }
    }

    public static Head read(Line.Reader lines) throws IOException {
        List<Entry> entries = new ArrayList<>();
        long characters = 0;
        try {
            for (Line line = lines.next(); line != null && entries.size() < MOST_LINES; line = lines.next()) {
                if (line.filledWidth() > 0 && characters > MOST_CHARACTERS) {
                    break;
                } else if (line.filledWidth() > 0) {
                    entries.add(new Entry(line, false));
                    characters += line.cells().stream()
                            .mapToInt(cell -> cell == null ? 1 : 1 + cell.text().length())
                            .sum();
                } else if (!entries.isEmpty()
                        && !entries.get(entries.size() - 1).blankBelow()) {
                    Line above = entries.remove(entries.size() - 1).line();
                    entries.add(new Entry(
                            above,
                            true,
                            Optional.of(line).filter(row -> row.cells().size() > 1)));
                }
            }
            return new Head(entries, Optional.empty());
        } catch (TransformException e) {
            return new Head(entries, Optional.of(e));
        }
    }

    /**
     * How many entries stand above the header. A title fills only its first cell, or is narrower than the table and has a
     * blank line below it. A file of one column has none.
     */
    public int titleCount() {
        List<Entry> wide =
                entries.stream().filter(entry -> !entry.fillsOnlyFirstCell()).toList();
        if (wide.isEmpty()) {
            return 0;
        }
        int tableWidth = tableWidth(wide);
        int titles = (int) entries.stream()
                .takeWhile(entry -> entry.fillsOnlyFirstCell()
                        || (entry.blankBelow() && entry.line().filledWidth() < tableWidth))
                .count();
        // "c0 / v0 / a;b" is one column, not two titles over a header without rows.
        int rows = entries.size() - titles - 1;
        return endsInBareLine(titles) && titles > 2 * rows + 1 ? 0 : titles;
    }

    /** Whether nothing but its width tells the last of so many titles from a value: no padding, and no blank line. */
    public boolean endsInBareLine(int titles) {
        return titles > 0
                && !entries.get(titles - 1).blankBelow()
                && entries.get(titles - 1).line().cells().size() == 1;
    }

    List<Line> lines(int count) {
        return entries.stream().limit(count).map(Entry::line).toList();
    }

    Stream<Line> rowsFrom(int index) {
        return entries.stream()
                .skip(index)
                .flatMap(entry -> Stream.concat(Stream.of(entry.line()), entry.emptyCellsBelow().stream()));
    }

    /** The greatest width that is filled in some line and that half of the lines have. */
    private static int tableWidth(List<Entry> wide) {
        return wide.stream()
                .mapToInt(entry -> entry.line().filledWidth())
                .distinct()
                .filter(width -> 2
                                * wide.stream()
                                        .filter(entry -> entry.line().cells().size() >= width)
                                        .count()
                        >= wide.size())
                .max()
                .orElse(0);
    }
}
