package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Footer;
import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.lines.Header;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where else the table of a refused sheet may start and end. Each cure is tried on the whole sheet, so that an error
 * names only what helps. It is offered with its condition, since only the user knows whether a row is data.
 */
final class SheetCures {
    private static final int LONGEST_FOOTER = 100;

    /** So many rows below the table, from this line on. */
    private record Notes(long line, int count) {}

    private final XlsxLines lines;
    private final XlsxOptions stated;
    private final SourceFile file;

    SheetCures(XlsxLines lines, XlsxOptions stated, SourceFile file) {
        this.lines = lines;
        this.stated = stated;
        this.file = file;
    }

    /** The refusal, with a cure after its own words if one works. */
    TransformException addedTo(TransformException refusal) throws IOException {
        TransformError error = refusal.error();
        if (error.code() != ErrorCode.TRANSFORM_SOURCE_INVALID
                || error.line().isEmpty()
                || error.column().isPresent()) {
            return refusal;
        }
        long line = error.line().orElseThrow();
        String cure = find(line);
        return cure.isEmpty()
                ? refusal
                : error.code()
                        .error(error.detail() + cure)
                        .withSource(file.errors().source())
                        .withLine(line)
                        .exception();
    }

    /** Refuses a header without the source's columns if another row has them. Any other lack is found later, as for all formats. */
    void requireColumnsIfElsewhere(Header header) throws IOException {
        List<String> missing = missing(header.names());
        String cure = missing.isEmpty() || !stated.layout().hasHeader() ? "" : find(0);
        if (!cure.isEmpty()) {
            throw file.errors()
                    .error("lacks the columns " + Names.list(missing) + ". It has: " + Names.list(header.names()) + "."
                            + cure)
                    .withColumn(missing.get(0))
                    .withLine(header.firstLine())
                    .exception();
        }
    }

    /** Empty if nothing works. */
    private String find(long faultyLine) throws IOException {
        Optional<Notes> footer = faultyLine == 0 ? Optional.empty() : footerUnder(stated, faultyLine);
        if (footer.isPresent() && reads(withFooter(stated, footer.get()))) {
            return " If " + ending(footer.get()) + ", state " + setting(footer.get()) + ".";
        }
        for (long start : starts()) {
            XlsxOptions moved = stated.with(stated.layout().withSkip((int) start - 1));
            String condition =
                    " If the " + (stated.layout().hasHeader() ? "header" : "first row") + " is line " + start;
            String skip = ", state xlsx.skip: " + (start - 1);
            footer = footerUnder(moved, faultyLine);
            boolean withFooter = footer.isPresent() && reads(withFooter(moved, footer.get()));
            if (reads(moved)) {
                return condition + skip
                        + (withFooter
                                ? "; and if " + ending(footer.orElseThrow()) + ", also " + setting(footer.orElseThrow())
                                : "")
                        + ".";
            } else if (withFooter) {
                return condition + " and " + ending(footer.orElseThrow()) + skip + " and "
                        + setting(footer.orElseThrow()) + ".";
            }
        }
        return "";
    }

    /** The table may start at the first row that has the source's columns, that is as full as most, or that is as full as any. */
    private List<Long> starts() throws IOException {
        XlsxOptions whole = stated.with(stated.layout().withSkip(0).withFooter(Footer.NONE));
        List<Line> rows = new SheetRows(lines, whole, file.errors())
                .head().entries().stream().map(Head.Entry::line).toList();
        int most = rows.stream().mapToInt(SheetCures::filledCells).max().orElse(0);
        Map<Integer, Long> counts =
                rows.stream().collect(Collectors.groupingBy(SheetCures::filledCells, Collectors.counting()));
        int usual = counts.keySet().stream()
                .max(Comparator.comparing((Integer cells) -> cells * counts.getOrDefault(cells, 0L))
                        .thenComparing(cells -> cells))
                .orElse(0);
        return Stream.of(
                        rows.stream()
                                .filter(row -> !file.columns().isEmpty()
                                        && missing(Header.of(List.of(row), List.of())
                                                        .names())
                                                .isEmpty()),
                        rows.stream().filter(row -> filledCells(row) >= usual),
                        // Further down, or with numbers in it, it is a row that is too wide.
                        rows.stream()
                                .limit(rows.size() / 2 + 1)
                                .filter(row -> filledCells(row) == most
                                        && (isText(row) || !stated.layout().hasHeader())))
                .flatMap(candidates -> candidates.limit(1))
                .map(row -> row.number() - Math.max(0, stated.layout().headerRows() - 1))
                .filter(start -> start >= whole.area().firstRow())
                .distinct()
                .toList();
    }

    /** The rows at the end that are unlike the table's: too wide, half empty, or the faulty one. */
    private Optional<Notes> footerUnder(XlsxOptions options, long faultyLine) throws IOException {
        // A footer whose text is missing means a file that was cut short, which no count mends.
        if (options.layout().footer().start().isPresent()) {
            return Optional.empty();
        }
        return unlessRefused(() -> {
            Header header = new SheetRows(lines, options, file.errors()).header();
            int width = header.names().size();
            lines.restart(options.area(), MergedCells.none(file.errors()), range -> {});
            lines.deferBadCells();
            Notes notes = null;
            boolean hasRows = false;
            for (Line row = lines.next(); row != null; row = lines.next()) {
                if (row.number() <= header.line().number() || row.filledWidth() == 0) {
                    continue;
                }
                boolean fits = row.filledWidth() <= width
                        && 2 * filledCells(row) > width
                        && !(hasRows && row.number() == faultyLine);
                hasRows |= fits;
                notes = fits
                        ? null
                        : notes == null ? new Notes(row.number(), 1) : new Notes(notes.line(), notes.count() + 1);
            }
            return hasRows
                            && notes != null
                            && notes.count() <= LONGEST_FOOTER
                            && notes.count() != options.layout().footer().lines()
                    ? notes
                    : null;
        });
    }

    private boolean reads(XlsxOptions options) throws IOException {
        return unlessRefused(() -> {
                    SheetRows rows = new SheetRows(lines, options, file.errors());
                    Header header = rows.header();
                    if (!missing(header.names()).isEmpty()) {
                        return false;
                    }
                    Trial trial = new Trial();
                    rows.read(header, trial);
                    return trial.hasRows;
                })
                .orElse(false);
    }

    private List<String> missing(List<String> names) {
        Set<String> keys = Set.copyOf(Names.keys(names));
        return file.columns().stream()
                .filter(name -> !keys.contains(Names.key(name)))
                .toList();
    }

    private static <T> Optional<T> unlessRefused(Attempt<T> attempt) throws IOException {
        try {
            return Optional.ofNullable(attempt.run());
        } catch (TransformException e) {
            if (e.error().code() != ErrorCode.TRANSFORM_SOURCE_INVALID) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static boolean isText(Line row) {
        return row.cells().stream().allMatch(cell -> cell == null || cell.kind() == Cell.Kind.STRING);
    }

    private static int filledCells(Line row) {
        return (int) IntStream.range(0, row.cells().size())
                .filter(i -> !row.text(i).isEmpty())
                .count();
    }

    private static XlsxOptions withFooter(XlsxOptions options, Notes notes) {
        return options.with(options.layout().withFooter(Footer.ofLines(notes.count())));
    }

    private static String ending(Notes notes) {
        return "the table ends above line " + notes.line();
    }

    private static String setting(Notes notes) {
        return "xlsx.footer: " + notes.count();
    }

    private interface Attempt<T> {
        @Nullable
        T run() throws IOException;
    }

    private final class Trial implements RowSink {
        private int columns;
        private boolean hasRows;

        @Override
        public int column(String name) {
            return columns++;
        }

        @Override
        public void add(List<@Nullable Cell> row, InputRow input) {
            file.workspace().checkpoint();
            hasRows = true;
        }
    }
}
