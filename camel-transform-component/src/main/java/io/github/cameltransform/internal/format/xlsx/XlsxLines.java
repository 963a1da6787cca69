package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.runtime.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet, in the area that the options state. They are known to be intact only once {@link #next} has returned null. */
final class XlsxLines implements Line.Reader {
    private final XlsxArchive archive;
    private final XlsxStrings strings;
    private final XlsxWorkbook book;
    private final XlsxCells meaning;

    private SheetCursor sheet;
    private Consumer<CellRange> mergedRanges = range -> {};
    private boolean ended;

    private XlsxLines(
            XlsxArchive archive, XlsxStrings strings, XlsxOptions options, SourceErrors errors, Workspace workspace)
            throws IOException {
        this.archive = archive;
        this.strings = strings;

        book = XlsxWorkbook.find(archive, options.sheet(), errors);
        XlsxNumbers numbers = new XlsxNumbers(book.from1904());
        if (book.styles() != null) {
            XlsxPart styles = archive.open(book.styles());
            numbers.loadStyles(styles, archive);
            styles.finish();
        }
        // Some writers list shared strings that they never wrote. A cell that needs one is refused.
        if (book.strings() != null && archive.has(book.strings())) {
            strings.load(book.strings(), workspace);
        }
        meaning = new XlsxCells(book.sheet(), book.awaitsCalculation(), strings, numbers, archive, errors);
        sheet = new SheetCursor(meaning, options.area(), MergedCells.none(errors));
    }

    static XlsxLines open(Path file, XlsxOptions options, SourceErrors errors, Workspace workspace) throws IOException {
        XlsxArchive archive = new XlsxArchive(file, errors, workspace);
        XlsxStrings strings = new XlsxStrings(archive);
        try {
            return new XlsxLines(archive, strings, options, errors, workspace);
        } catch (IOException | RuntimeException e) {
            try (archive;
                    strings) {
                throw e;
            }
        }
    }

    XlsxWorkbook book() {
        return book;
    }

    /** The merged ranges that reach into these cells. A sheet lists them after its rows, so this takes a pass of its own. */
    MergedCells mergedCells(CellRange cells) throws IOException {
        MergedCells merged = new MergedCells(cells, meaning.errors());
        SheetCursor pass = new SheetCursor(meaning, cells.inRows(1, 0), MergedCells.none(meaning.errors()));
        pass.mergedRanges(merged::add);
        pass.finish();
        merged.sort();
        return merged;
    }

    /**
     * Starts again, at the first row of this area.
     *
     * @param merged is told the values of its ranges as they come by
     * @param ranges is told all the sheet's merged ranges after the last row
     */
    void restart(CellRange area, MergedCells merged, Consumer<CellRange> ranges) throws IOException {
        sheet = new SheetCursor(meaning, area, merged);
        mergedRanges = ranges;
        ended = false;
    }

    @Override
    public @Nullable Line next() throws IOException {
        Line line = ended ? null : sheet.next();
        if (line == null) {
            finish();
        }
        return line;
    }

    /** Until the next restart, a bad cell is refused only by {@link #requireGoodCellsUpTo}. */
    void deferBadCells() {
        sheet.deferBadCells();
    }

    void requireGoodCellsUpTo(long lastRow) {
        sheet.requireGoodCellsUpTo(lastRow);
    }

    /** Passes over the rows that are left, and checks that the sheet is intact. */
    void finish() throws IOException {
        if (ended) {
            return;
        }
        ended = true;
        try {
            sheet.mergedRanges(mergedRanges);
        } catch (TransformException e) {
            // Bad XML after the table costs a warning at most. Damage is found again by the checksum.
            if (e.error().code() != ErrorCode.TRANSFORM_SOURCE_INVALID) {
                throw e;
            }
        }
        sheet.finish();
    }

    @Override
    public void close() throws IOException {
        try (archive) {
            strings.close();
        }
    }
}
