package io.github.cameltransform.internal.format.xlsx;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Footer;
import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.lines.Header;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.lines.TotalsRow;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowFault;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the table on a sheet. Its header is found as a CSV file's is, unless the recipe says where it starts. */
final class SheetRows {
    private final XlsxLines lines;
    private final XlsxOptions options;
    private final Layout layout;
    private final CellRange area;
    private final SourceErrors errors;

    SheetRows(XlsxLines lines, XlsxOptions options, SourceErrors errors) {
        this.lines = lines;
        this.options = options;
        this.errors = errors;
        layout = options.range().isPresent() ? options.layout().withSkip(0) : options.layout();
        area = options.area();
    }

    /** The first rows of the area that stand above the footer. */
    Head head() throws IOException {
        // A bad cell in a row is refused when the rows are read, so that the header is known by then.
        lines.restart(area, MergedCells.none(errors), range -> {});
        lines.deferBadCells();
        return Head.read(withBlankLines(layout.footer().removedFrom(lines, XlsxOptions.MEMBER, errors)));
    }

    Header header() throws IOException {
        Head head = head();
        if (head.failure().isPresent()) {
            throw head.failure().get();
        }
        if (head.entries().isEmpty()) {
            throw errors.invalid("cannot be read: the sheet " + lines.book().sheetName() + " is empty" + emptiness());
        }
        Header found = layout.header(head, errors);
        lines.requireGoodCellsUpTo(found.line().number());
        if (!layout.hasHeader()) {
            return withoutHeader(found.line());
        }
        Header header = layout.headerRows() == 1 ? found : ofSeveralRows(found);
        header.requireSoundNames(errors, "list the columns' names as xlsx.names.");
        return header;
    }

    ReadReport read(Header header, RowSink sink) throws IOException {
        header.names().forEach(sink::column);
        int width = header.names().size();
        // A sheet does not say how wide its rows are, so without a header or names the widest row does.
        boolean widens = !layout.hasHeader() && layout.names().isEmpty();
        CellRange table = area.inRows(header.line().number() + (layout.hasHeader() ? 1 : 0), area.lastRow())
                .narrowedTo(widens ? Line.MAX_CELLS : width);
        MergedCells merged = options.fillMerged() ? lines.mergedCells(table) : MergedCells.none(errors);
        MergeWarning mergeWarning = new MergeWarning(
                table, layout.headerRows() == 1 && layout.names().isEmpty());
        AboveFooter stored = pass(merged, options.fillMerged() ? range -> {} : mergeWarning);
        Line.Reader rows = options.fillMerged() ? merged.filled(stored, table, stored::footerRow) : stored;
        Line last = header.line();
        for (Line line = rows.next(); line != null; line = rows.next()) {
            int filled = line.filledWidth();
            if (filled == 0 || !table.hasRow(line.number())) {
                continue;
            } else if (filled > width && !widens && sink.rejects()) {
                sink.reject(
                        values(line.cells(), filled),
                        InputRow.at(line.number()),
                        RowFault.CELL_COUNT,
                        "The row has a value to the right of the table's last column.");
                continue;
            } else if (filled > width && !widens) {
                throw tooWide(line, header);
            }
            for (; width < filled; width++) {
                sink.column("column" + width);
            }
            sink.add(values(line.cells(), filled), InputRow.at(line.number()));
            last = line;
        }
        lines.finish();
        return new ReadReport(
                dialect(header),
                Stream.concat(
                                Stream.of(
                                                lines.book().warning(),
                                                header.warning(),
                                                table.hasRow(last.number())
                                                        ? TotalsRow.warningFor(last.text(0))
                                                        : Optional.<String>empty())
                                        .flatMap(Optional::stream),
                                mergeWarning.upTo(last.number()))
                        .toList());
    }

    private AboveFooter pass(MergedCells merged, Consumer<CellRange> ranges) throws IOException {
        lines.restart(area, merged, ranges);
        return new AboveFooter(lines, layout.footer(), errors);
    }

    private Header withoutHeader(Line first) {
        int width = options.range().isPresent()
                ? Math.min(area.lastColumn(), Line.MAX_CELLS) - area.firstColumn() + 1
                : first.filledWidth();
        List<String> names = layout.names().isEmpty()
                ? IntStream.range(0, width).mapToObj(i -> "column" + i).toList()
                : layout.names();
        return new Header(first, names, List.of(), first.number(), names.size());
    }

    /** Every row of the sheet counts among them, even one that merged cells leave empty. */
    private Header ofSeveralRows(Header found) throws IOException {
        CellRange span = area.inRows(found.firstLine(), found.firstLine() + layout.headerRows() - 1);
        if (!layout.names().isEmpty()) {
            return new Header(
                    new Line(span.lastRow(), List.of()),
                    found.names(),
                    found.titles(),
                    found.firstLine(),
                    found.width());
        }
        List<Line> rows = new ArrayList<>(IntStream.rangeClosed(span.firstRow(), span.lastRow())
                .mapToObj(number -> new Line(number, List.of()))
                .toList());
        MergedCells merged = lines.mergedCells(span);
        Line.Reader stored = pass(merged, range -> {});
        for (Line line = stored.next(); line != null && line.number() <= span.lastRow(); line = stored.next()) {
            if (span.hasRow(line.number())) {
                rows.set((int) line.number() - span.firstRow(), line);
            }
        }
        return Header.of(merged.spread(rows), found.titles());
    }

    private ObjectNode dialect(Header header) {
        ObjectNode dialect = Json.object().put("sheet", lines.book().sheetName());
        if (layout.hasHeader()) {
            dialect.put("header_row", header.firstLine());
        } else {
            dialect.put("header", false);
        }
        options.layout().skip().ifPresent(rows -> dialect.put("skip", rows));
        if (options.fillMerged()) {
            dialect.put("fill_merged", true);
        }
        return layout.addTo(dialect);
    }

    private String emptiness() {
        List<String> limits = Stream.of(
                        options.layout().skip().filter(rows -> rows > 0).map(rows -> "xlsx.skip"),
                        Optional.of("xlsx.footer")
                                .filter(name -> !layout.footer().equals(Footer.NONE)))
                .flatMap(Optional::stream)
                .toList();
        String range = options.range().isPresent() ? " in that range" : "";
        return limits.isEmpty()
                ? range + ". Choose another with xlsx.sheet" + (range.isEmpty() ? "." : " or xlsx.range.")
                : range + " without the rows that are left out. Mend " + String.join(" or ", limits)
                        + ", or choose another with xlsx.sheet.";
    }

    private TransformException tooWide(Line line, Header header) {
        return errors.invalidAt(
                line.number(),
                layout.names().isEmpty()
                        ? "the row has a value to the right of the header on line "
                                + header.line().number() + ". Remove it, or state the table's cells as xlsx.range."
                        : "the row has " + line.filledWidth() + " cells, but xlsx.names has "
                                + Names.counted(layout.names().size(), "name")
                                + ". Name them all, or state the table's cells as xlsx.range.");
    }

    /** Empty text is NULL, as an empty cell is. */
    private static List<@Nullable Cell> values(List<@Nullable Cell> cells, int width) {
        List<@Nullable Cell> row = new ArrayList<>(width);
        for (int i = 0; i < width; i++) {
            Cell cell = cells.get(i);
            row.add(cell == null || cell.text().isEmpty() ? null : cell);
        }
        return row;
    }

    /** A sheet leaves out its empty rows, and its empty cells at the end of a row. A head expects both, as CSV has them. */
    static Line.Reader withBlankLines(Line.Reader lines) {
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
                    return new Line(line.number() - 1, Collections.nCopies(2, null));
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
