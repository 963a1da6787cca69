package io.github.cameltransform.internal.format.csv;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.lines.Header;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.RowFault;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a CSV file whose dialect is settled, and refuses or rejects any that does not fit the header. */
final class CsvRows {

    private final CsvOptions options;
    private final Header header;
    private final SourceErrors errors;
    private final Set<String> nulls;
    private final RowSink sink;
    /** The cells that a row must have where others are rejected. It is more than the names if rows end in padding. */
    private final int usualCells;

    private @Nullable Line first;
    private long count;

    private CsvRows(CsvDialect dialect, SourceErrors errors, RowSink sink, int usualCells) {
        this.options = dialect.options();
        this.header = dialect.header();
        this.errors = errors;
        this.sink = sink;
        this.usualCells = usualCells;
        this.nulls = Set.copyOf(options.nulls());
    }

    static CsvRows to(RowSink sink, TextFile file, CsvDialect dialect) throws IOException {
        dialect.header().names().forEach(sink::column);
        return new CsvRows(
                dialect,
                file.errors(),
                sink,
                sink.rejects()
                        ? usualCells(file, dialect)
                        : dialect.header().names().size());
    }

    static void read(TextFile file, CsvDialect dialect, RowSink sink) throws IOException {
        CsvRows rows = to(sink, file, dialect);
        long firstRow = firstRow(dialect);
        try (CsvLines lines = new CsvLines(file, dialect.options(), dialect.lastLine())) {
            if (sink.rejects()) {
                lines.keepText();
            }
            for (Line line = lines.next(); line != null; line = lines.next()) {
                if (line.number() >= firstRow) {
                    rows.add(line, lines, lines.hasLineEnd());
                }
            }
            lines.requireFooter();
        }
        rows.requirePaddingIsUsual();
    }

    static long count(TextFile file, CsvDialect dialect) throws IOException {
        LongAdder count = new LongAdder();
        read(file, dialect, new RowSink() {
            @Override
            public int column(String name) {
                return 0;
            }

            @Override
            public void add(List<@Nullable Cell> row, InputRow input) {
                count.increment();
            }
        });
        return count.sum();
    }

    private static long firstRow(CsvDialect dialect) {
        return dialect.options().layout().hasHeader() ? dialect.header().line().number() + 1 : 0;
    }

    /** What most of the first rows have, as a row that has been passed on cannot be rejected after all. */
    private static int usualCells(TextFile file, CsvDialect dialect) throws IOException {
        Header header = dialect.header();
        int names = header.names().size();
        List<Line> rows = CsvLines.head(file, dialect.options(), dialect.lastLine()).entries().stream()
                .map(Head.Entry::line)
                .filter(line -> line.number() >= firstRow(dialect))
                .toList();
        requireUsualFirstRow(rows, dialect, file.errors());
        Map<Integer, Long> counts = rows.stream()
                .filter(line -> line.cells().size() >= names && line.filledWidth() <= names)
                .collect(Collectors.groupingBy(line -> line.cells().size(), TreeMap::new, Collectors.counting()));
        counts.entrySet()
                .removeIf(count -> count.getValue() == 1
                        && count.getKey()
                                > Math.max(header.width(), header.line().cells().size()));
        return counts.entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue()
                        .thenComparing(count -> count.getKey() == header.width()))
                .map(Map.Entry::getKey)
                .orElse(header.width());
    }

    /** Where nothing but the first row says how wide a row is, a bad one there would be kept and the good ones rejected. */
    private static void requireUsualFirstRow(List<Line> rows, CsvDialect dialect, SourceErrors errors) {
        Layout layout = dialect.options().layout();
        if (layout.hasHeader() || !layout.names().isEmpty()) {
            return;
        }
        Line first = dialect.header().line();
        int cells = first.cells().size();
        Map<Boolean, Long> fitting = rows.stream()
                .filter(line -> !line.isBlank())
                .collect(Collectors.partitioningBy(
                        line -> line.cells().size() == cells
                                || (dialect.options().padShortRows()
                                        && line.cells().size() < cells),
                        Collectors.counting()));
        if (fitting.getOrDefault(false, 0L) > fitting.getOrDefault(true, 0L)) {
            throw errors.invalidAt(
                    first.number(),
                    "the first row has " + Names.counted(cells, "cell")
                            + ", unlike most below it, and no header says which are the bad ones. State the columns as csv.names.");
        }
    }

    boolean expectsNoPadding() {
        return usualCells == header.names().size();
    }

    void add(Line line, InputRow input, boolean hasLineEnd) {
        int width = header.names().size();
        // In a file of one column, a line of spaces is a value.
        boolean spaces =
                width == 1 && !requireNonNull(line.cells().get(0)).text().isEmpty();
        if (line.isBlank() && !spaces) {
            if (!options.skipBlankRows() && (width == 1 || line.cells().size() > 1)) {
                sink.add(List.of(), input);
            }
            return;
        }
        if (!sink.rejects()) {
            requireFit(line);
        } else if (!isPadded(line) && (line.cells().size() != usualCells || line.filledWidth() > width)) {
            reject(line, input, hasLineEnd);
            return;
        }
        List<@Nullable Cell> row = new ArrayList<>(width);
        for (int i = 0; i < Math.min(width, line.cells().size()); i++) {
            Cell cell = requireNonNull(line.cells().get(i));
            boolean isNull =
                    cell.kind() == Cell.Kind.UNTYPED ? nulls.contains(cell.text()) : cell.equals(CsvLines.NULL);
            row.add(isNull ? null : cell);
        }
        sink.add(row, input);
    }

    private void reject(Line line, InputRow input, boolean hasLineEnd) {
        int cells = line.cells().size();
        String counts = "has " + Names.counted(cells, "cell") + ", but must have "
                + (cells == usualCells ? header.names().size() : usualCells);
        if (!hasLineEnd && cells < usualCells) {
            throw errors.invalidAt(
                    line.number(),
                    "the last row " + counts + ", and no line end follows it, so the file may be cut short."
                            + " Send it again; or, if it is whole, end the line.");
        }
        sink.reject(line.cells(), input, RowFault.CELL_COUNT, "The row " + counts + ".");
    }

    private boolean isPadded(Line line) {
        return options.padShortRows()
                && line.cells().size() <= header.width()
                && line.filledWidth() <= header.names().size();
    }

    // Empty cells past the last column are padding only when every row has as many. In one row, they are a shifted
    // cell.
    private void requireFit(Line line) {
        if (isPadded(line)) {
            return;
        }
        if (line.cells().size() < header.names().size()
                || line.filledWidth() > header.names().size()) {
            throw misfit(line);
        }
        count++;
        if (first == null) {
            first = line;
        } else if (first.cells().size() != line.cells().size()) {
            throw misfit(line.cells().size() == header.width() ? first : line);
        }
    }

    private void requirePaddingIsUsual() {
        if (count == 1
                && first != null
                && first.cells().size()
                        > Math.max(header.width(), header.line().cells().size())) {
            throw misfit(first);
        }
    }

    private TransformException misfit(Line line) {
        int cells = line.cells().size();
        int expected = cells == header.width() ? header.names().size() : header.width();
        Layout layout = options.layout();
        String standard = layout.names().isEmpty()
                ? (layout.hasHeader() ? "the header" : "the first row") + " on line "
                        + header.line().number()
                : "csv.names";
        return errors.invalidAt(
                line.number(),
                "the row has " + Names.counted(cells, "cell") + ", but " + standard + " has " + expected
                        + ". Mend the row.");
    }
}
