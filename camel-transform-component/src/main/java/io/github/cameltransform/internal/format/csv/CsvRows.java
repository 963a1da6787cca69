package io.github.cameltransform.internal.format.csv;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Header;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a CSV file whose dialect is settled, and refuses any that does not fit the header. */
final class CsvRows {

    private final CsvOptions options;
    private final Header header;
    private final SourceErrors errors;
    private final Set<String> nulls;
    private @Nullable Line first;
    private long count;

    private CsvRows(CsvOptions options, Header header, SourceErrors errors) {
        this.options = options;
        this.header = header;
        this.errors = errors;
        this.nulls = Set.copyOf(options.nulls());
    }

    static void read(TextFile file, CsvDialect dialect, RowSink sink) throws IOException {
        dialect.header().names().forEach(sink::column);
        forEach(file, dialect, sink::add);
    }

    static long count(TextFile file, CsvDialect dialect) throws IOException {
        LongAdder count = new LongAdder();
        forEach(file, dialect, row -> count.increment());
        return count.sum();
    }

    private static void forEach(TextFile file, CsvDialect dialect, Consumer<List<@Nullable Cell>> sink)
            throws IOException {
        CsvOptions options = dialect.options();
        CsvRows rows = new CsvRows(options, dialect.header(), file.errors());
        long firstRow = options.layout().hasHeader() ? dialect.header().line().number() + 1 : 0;
        try (CsvLines lines = new CsvLines(file, options, dialect.lastLine())) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                if (line.number() >= firstRow) {
                    rows.add(line, sink);
                }
            }
            lines.requireFooter();
        }
        rows.requirePaddingIsUsual();
    }

    private void add(Line line, Consumer<List<@Nullable Cell>> sink) {
        int width = header.names().size();
        // In a file of one column, a line of spaces is a value.
        boolean spaces =
                width == 1 && !requireNonNull(line.cells().get(0)).text().isEmpty();
        if (line.isBlank() && !spaces) {
            if (!options.skipBlankRows() && (width == 1 || line.cells().size() > 1)) {
                sink.accept(List.of());
            }
            return;
        }
        requireFit(line);
        List<@Nullable Cell> row = new ArrayList<>(width);
        for (int i = 0; i < Math.min(width, line.cells().size()); i++) {
            Cell cell = requireNonNull(line.cells().get(i));
            boolean isNull =
                    cell.kind() == Cell.Kind.UNTYPED ? nulls.contains(cell.text()) : cell.equals(CsvLines.NULL);
            row.add(isNull ? null : cell);
        }
        sink.accept(row);
    }

    // Empty cells past the last column are padding only when every row has as many. In one row, they are a shifted
    // cell.
    private void requireFit(Line line) {
        if (options.padShortRows()
                && line.cells().size() <= header.width()
                && line.filledWidth() <= header.names().size()) {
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
