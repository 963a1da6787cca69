package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.lines.Header;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.lines.TotalsRow;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the table on a sheet. Its header is found as a CSV file's is, unless the recipe gives a range. */
final class SheetRows {
    private static final String CURE = "state the table's cells as xlsx.range.";

    private SheetRows() {}

    static ReadReport read(Path file, XlsxOptions options, RowSink sink, SourceErrors errors, Workspace workspace)
            throws IOException {
        Header header;
        XlsxWorkbook book;
        try (XlsxLines lines = XlsxLines.open(file, options, errors, workspace)) {
            book = lines.book();
            Head head = Head.read(withBlankLines(lines));
            if (head.failure().isPresent()) {
                throw head.failure().get();
            }
            if (head.entries().isEmpty()) {
                throw errors.invalid("cannot be read: the sheet " + book.sheetName() + " is empty"
                        + (options.range().isPresent() ? " in that range" : "")
                        + ". Choose another with xlsx.sheet or xlsx.range.");
            }
            header = Header.at(head, options.range().isPresent() ? 0 : head.titleCount());
        }
        header.requireSoundNames(errors, CURE);
        header.names().forEach(sink::column);
        Cell lastLabel = null;
        try (XlsxLines lines = XlsxLines.open(file, options, errors, workspace)) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                if (line.number() > header.line().number() && line.filledWidth() > 0) {
                    sink.add(row(line, header, errors));
                    lastLabel = line.cells().get(0);
                }
            }
        }
        return new ReadReport(
                Json.object()
                        .put("sheet", book.sheetName())
                        .put("header_row", header.line().number()),
                Stream.of(
                                book.warning(),
                                header.warning(),
                                Optional.ofNullable(lastLabel).map(Cell::text).flatMap(TotalsRow::warningFor))
                        .flatMap(Optional::stream)
                        .toList());
    }

    private static List<@Nullable Cell> row(Line line, Header header, SourceErrors errors) {
        if (line.filledWidth() > header.names().size()) {
            throw errors.invalidAt(
                    line.number(),
                    "the row has a value to the right of the header on line "
                            + header.line().number() + ". Remove it, or " + CURE);
        }
        List<@Nullable Cell> row = new ArrayList<>(line.cells()
                .subList(0, Math.min(line.cells().size(), header.names().size())));
        row.replaceAll(cell -> cell == null || cell.text().isEmpty() ? null : cell);
        return row;
    }

    /** A sheet leaves out its empty rows, and its empty cells at the end of a row. A head expects both, as CSV has them. */
    private static Line.Reader withBlankLines(XlsxLines lines) {
        return new Line.Reader() {
            private long expected = 1;
            private int widest;
            private @Nullable Line waiting;

            @Override
            public @Nullable Line next() throws IOException {
                Line line = waiting == null ? lines.next() : waiting;
                waiting = null;
                if (line == null) {
                    return null;
                }
                boolean afterGap = line.number() > expected;
                expected = afterGap ? line.number() : line.number() + 1;
                if (afterGap) {
                    waiting = line;
                    return new Line(line.number() - 1, List.of());
                }
                widest = Math.max(Math.max(widest, 2), line.filledWidth());
                List<@Nullable Cell> padded = new ArrayList<>(line.cells());
                padded.addAll(Collections.nCopies(Math.max(0, widest - padded.size()), null));
                return new Line(line.number(), padded);
            }

            @Override
            public void close() throws IOException {
                lines.close();
            }
        };
    }
}
