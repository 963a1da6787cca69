package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.internal.format.lines.Footer;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The rows of a sheet that stand above its footer. A bad cell is refused only here, since a footer's totals may never have been calculated. */
final class AboveFooter implements Line.Reader {
    private final XlsxLines lines;
    private final Line.Reader rows;
    /** The numbers of the filled rows that have been read, but not given out. */
    private final Deque<Long> heldBack = new ArrayDeque<>();

    AboveFooter(XlsxLines lines, Footer footer, SourceErrors errors) {
        this.lines = lines;
        if (footer.equals(Footer.NONE)) {
            rows = lines;
            return;
        }
        lines.deferBadCells();
        rows = footer.removedFrom(new Noted(), XlsxOptions.MEMBER, errors);
    }

    @Override
    public @Nullable Line next() throws IOException {
        Line row = rows.next();
        if (row != null) {
            lines.requireGoodCellsUpTo(row.number());
            while (footerRow() <= row.number()) {
                heldBack.remove();
            }
        }
        return row;
    }

    /** Where the footer starts, once the rows have ended. */
    long footerRow() {
        return heldBack.isEmpty() ? Long.MAX_VALUE : heldBack.getFirst();
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }

    private final class Noted implements Line.Reader {
        @Override
        public @Nullable Line next() throws IOException {
            Line row = lines.next();
            if (row != null && row.filledWidth() > 0) {
                heldBack.add(row.number());
            }
            return row;
        }

        @Override
        public void close() throws IOException {
            lines.close();
        }
    }
}
