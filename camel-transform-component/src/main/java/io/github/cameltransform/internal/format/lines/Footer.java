package io.github.cameltransform.internal.format.lines;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What follows a table: so many lines that are not blank, or all from the first line that starts with a text.
 *
 * @param lines 0 unless it is stated by count
 */
public record Footer(int lines, Optional<String> start) {

    public static final Footer NONE = ofLines(0);
    public static final int MAX_LINES = 10_000;

    public static Footer ofLines(int lines) {
        return new Footer(lines, Optional.empty());
    }

    /** A number in quotes is text, as a trailer's record type often is. */
    static Footer read(Member member) {
        if (member.json().startsWith("\"")) {
            return new Footer(0, Optional.of(Layout.lineStart(member)));
        }
        if (member.count() > MAX_LINES) {
            throw member.invalid("is more than " + MAX_LINES + ". State the text that starts the footer, in quotes.");
        }
        return ofLines(member.count());
    }

    /** For a file that ends without the line that {@link #start} announces. */
    public TransformException missing(String member, long lastLine, SourceErrors errors) {
        return errors.invalidAt(
                Math.max(1, lastLine),
                "the data ends without a line that starts with '" + start.orElse("")
                        + "', so it may be cut short. Send it again, or mend " + member + ".footer.");
    }

    /** The rows of a sheet that stand above the footer. A footer's text is looked for in the first filled cell. */
    public Line.Reader removedFrom(Line.Reader rows, String member, SourceErrors errors) {
        return equals(NONE) ? rows : new Above(rows, member, errors);
    }

    private final class Above implements Line.Reader {
        private final Line.Reader rows;
        private final String member;
        private final SourceErrors errors;
        private final Deque<Line> ahead = new ArrayDeque<>();
        private int filledAhead;
        private long lastLine;
        private boolean ended;

        Above(Line.Reader rows, String member, SourceErrors errors) {
            this.rows = rows;
            this.member = member;
            this.errors = errors;
        }

        @Override
        public @Nullable Line next() throws IOException {
            while (!ended && filledAhead <= lines) {
                readAhead();
            }
            if (filledAhead <= lines) {
                return null;
            }
            Line row = ahead.remove();
            filledAhead -= row.filledWidth() > 0 ? 1 : 0;
            return row;
        }

        private void readAhead() throws IOException {
            Line row = rows.next();
            if (row == null && start.isPresent()) {
                throw missing(member, lastLine, errors);
            }
            if (row == null || start.filter(row.firstText()::startsWith).isPresent()) {
                ended = true;
                return;
            }
            lastLine = row.number();
            filledAhead += row.filledWidth() > 0 ? 1 : 0;
            // One blank row stands for a run of them, which may be endless.
            if (row.filledWidth() > 0 || ahead.isEmpty() || ahead.getLast().filledWidth() > 0) {
                ahead.add(row);
            }
        }

        @Override
        public void close() throws IOException {
            rows.close();
        }
    }
}
