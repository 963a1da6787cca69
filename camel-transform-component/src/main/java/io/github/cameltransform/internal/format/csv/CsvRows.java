package io.github.cameltransform.internal.format.csv;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Header;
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
import org.jspecify.annotations.Nullable;

/** Reads the rows of a CSV file whose dialect is settled, and refuses any that does not fit the header. */
final class CsvRows {
    private static final String CURE = " Mend the row, or state csv.delimiter, csv.quote or csv.skip.";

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

    static void read(TextFile file, CsvDialect dialect, CsvOptions options, RowSink sink) throws IOException {
        Header header = dialect.header();
        header.names().forEach(sink::column);
        CsvRows rows = new CsvRows(options, header, file.errors());
        long firstRow = options.header() ? header.line().number() + 1 : 0;
        try (CsvLines lines = new CsvLines(file, dialect.delimiter(), dialect.skippedLines(), options)) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                if (line.number() >= firstRow) {
                    rows.add(line, sink);
                }
            }
        }
        rows.requirePaddingIsUsual();
    }

    private void add(Line line, RowSink sink) {
        int width = header.names().size();
        // In a file of one column, a line of spaces is a value.
        boolean spaces =
                width == 1 && !requireNonNull(line.cells().get(0)).text().isEmpty();
        if (line.isBlank() && !spaces) {
            if (!options.skipBlankRows() && (width == 1 || line.cells().size() > 1)) {
                sink.add(List.of());
            }
            return;
        }
        requireFit(line);
        List<@Nullable Cell> row = new ArrayList<>(width);
        for (int i = 0; i < width; i++) {
            Cell cell = requireNonNull(line.cells().get(i));
            row.add(cell.kind() == Cell.Kind.UNTYPED && nulls.contains(cell.text()) ? null : cell);
        }
        sink.add(row);
    }

    // Empty cells past the last column are padding only when every row has as many. In one row, they are a shifted
    // cell.
    private void requireFit(Line line) {
        if (line.cells().size() < header.names().size()
                || line.filledWidth() > header.names().size()) {
            throw misfit(line);
        }
        count++;
        if (first == null) {
            first = line;
        } else if (first.cells().size() != line.cells().size()) {
            throw misfit(line.cells().size() == header.line().cells().size() ? first : line);
        }
    }

    private void requirePaddingIsUsual() {
        if (count == 1
                && first != null
                && first.cells().size() > header.line().cells().size()) {
            throw misfit(first);
        }
    }

    private TransformException misfit(Line line) {
        int cells = line.cells().size();
        int expected = cells == header.line().cells().size()
                ? header.names().size()
                : header.line().cells().size();
        return errors.invalidAt(
                line.number(),
                "the row has " + Names.counted(cells, "cell") + ", but "
                        + (options.header() ? "the header" : "the first row") + " on line "
                        + header.line().number() + " has " + expected + "." + CURE);
    }
}
