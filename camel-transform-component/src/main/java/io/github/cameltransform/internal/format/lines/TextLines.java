package io.github.cameltransform.internal.format.lines;

import io.github.cameltransform.internal.format.spi.TextFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * A cursor over the text of a table. It counts lines, and leaves out the lines to skip, comments, the footer and a
 * closing Ctrl-Z. It never holds a whole line, which may be endless.
 */
public final class TextLines implements Closeable {

    public static final int END = -1;
    public static final char CTRL_Z = 0x1A;

    /** So much of the text is held back until more is known to follow. Old systems fill a last block with Ctrl-Z. */
    private static final int HELD_BACK = 1024;

    private final TextFile file;
    private final Layout layout;
    private final long lastLine;
    private final Reader text;
    private char[] buffer = new char[16 << 10];
    private int position;
    private int limit;
    private int filled;
    private boolean exhausted;
    private boolean footerFound;
    private long line = 1;
    /** What has left the buffer since {@link #mark}, and where the rest starts. */
    private final StringBuilder marked = new StringBuilder();

    private int mark = -1;

    /** Starts after the layout's lines to skip, and ends with the given line, which {@link #lastLine} finds. */
    public TextLines(TextFile file, Layout layout, long lastLine) throws IOException {
        this.file = file;
        this.layout = layout;
        this.lastLine = lastLine;
        this.text = file.open();
    }

    /**
     * The last line above a footer that is stated by count.
     *
     * @param separators characters that, like spaces, leave a line blank
     */
    public static long lastLine(TextFile file, Layout layout, String separators) throws IOException {
        int count = layout.footer().lines();
        if (count == 0) {
            return Long.MAX_VALUE;
        }
        Deque<Long> last = new ArrayDeque<>();
        try (TextLines lines = new TextLines(file, layout, Long.MAX_VALUE)) {
            while (lines.nextRow()) {
                long number = lines.line;
                if (lines.skipLine(separators) && last.add(number) && last.size() > count) {
                    last.remove();
                }
            }
        }
        return last.isEmpty() ? 0 : last.getFirst() - 1;
    }

    /** From the start of a line, moves to the next line that may hold a row. False at the table's end. */
    public boolean nextRow() throws IOException {
        mark = -1;
        String footer = layout.footer().start().orElse(null);
        String comment = layout.comment().orElse(null);
        while (!footerFound && line <= lastLine && peek() != END) {
            if (line <= layout.skip().orElse(0)) {
                skipLine("");
            } else if (footer != null && isAt(footer)) {
                footerFound = true;
            } else if (comment != null && isAt(comment)) {
                skipLine("");
            } else {
                return true;
            }
        }
        return false;
    }

    /** For the end of the table: refuses a file that lacks the line with which its footer starts. */
    public void requireFooter() {
        if (layout.footer().start().isPresent() && !footerFound) {
            throw layout.footer().missing(layout.member(), line - 1, file.errors());
        }
    }

    /** Keeps the text from here on, until the next row. Of a row that is padded past all measure it keeps the start. */
    public void mark() {
        marked.setLength(0);
        mark = position;
    }

    /** The text that has been passed since {@link #mark}. */
    public String sinceMark() {
        return marked + new String(buffer, mark, position - mark);
    }

    /** The number of the line that the cursor is in, from 1. */
    public long line() {
        return line;
    }

    public int peek() throws IOException {
        return has(1) ? buffer[position] : END;
    }

    /** Passes the character that {@link #peek} gave, which is no line end. */
    public void advance() {
        position++;
    }

    public boolean isAtLineEnd() throws IOException {
        int next = peek();
        return next == '\n' || next == '\r' || next == END;
    }

    public boolean isAt(String start) throws IOException {
        if (!has(start.length())) {
            return false;
        }
        for (int i = 0; i < start.length(); i++) {
            if (buffer[position + i] != start.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Passes the text, if it comes next. */
    public boolean take(String start) throws IOException {
        boolean found = isAt(start);
        position += found ? start.length() : 0;
        return found;
    }

    /** Passes the line end that comes next, and gives it. */
    public String takeLineEnd() throws IOException {
        String end = take("\n") ? "\n" : take("\r\n") ? "\r\n" : take("\r") ? "\r" : "";
        if (++line > lastLine) {
            exhausted = true;
            limit = position;
        }
        return end;
    }

    /** The text up to a line end or one of three characters; or less, where the buffer ends. */
    public String takeUntil(char first, char second, char third) {
        char[] chars = buffer;
        int start = position;
        int end = start;
        for (; end < limit; end++) {
            char c = chars[end];
            if (c == first || c == second || c == third || c == '\n' || c == '\r') {
                break;
            }
        }
        position = end;
        return new String(chars, start, end - start);
    }

    /** The rest of the line without its end; or the start of it, once that is at least so long. */
    public String takeLine(int enough) throws IOException {
        String part = takePartOfLine();
        if (isAtLineEnd()) {
            return part;
        }
        StringBuilder whole = new StringBuilder(part);
        while (whole.length() < enough && !isAtLineEnd()) {
            whole.append(takePartOfLine());
        }
        return whole.toString();
    }

    /** Passes the rest of the line, and says whether it held anything but spaces and those separators. */
    public boolean skipLine(String separators) throws IOException {
        boolean holdsText = false;
        for (; !isAtLineEnd(); position++) {
            char c = buffer[position];
            holdsText = holdsText || !(Character.isWhitespace(c) || separators.indexOf(c) >= 0);
        }
        takeLineEnd();
        return holdsText;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    private String takePartOfLine() {
        char[] chars = buffer;
        int start = position;
        int end = start;
        while (end < limit && (chars[end] > '\r' || !isLineEnd(chars[end]))) {
            end++;
        }
        position = end;
        return new String(chars, start, end - start);
    }

    private boolean has(int count) throws IOException {
        if (limit - position < count && !exhausted) {
            fill(count);
        }
        return limit - position >= count;
    }

    private void fill(int count) throws IOException {
        if (mark >= 0) {
            marked.append(buffer, mark, marked.length() < 4 * Line.MAX_CHARACTERS ? position - mark : 0);
            mark = 0;
        }
        filled -= position;
        System.arraycopy(buffer, position, buffer, 0, filled);
        position = 0;
        if (buffer.length < count + HELD_BACK) {
            buffer = Arrays.copyOf(buffer, count + HELD_BACK);
        }
        while (!exhausted && filled < count + HELD_BACK) {
            int read = text.read(buffer, filled, buffer.length - filled);
            exhausted = read < 0;
            filled += Math.max(read, 0);
        }
        limit = exhausted ? endOfData() : filled - HELD_BACK;
    }

    /** A Ctrl-Z closes the file as its last character, or on a last line of its own. */
    private int endOfData() {
        int end = filled;
        while (end > 0 && isLineEnd(buffer[end - 1])) {
            end--;
        }
        int start = end;
        while (start > 0 && buffer[start - 1] == CTRL_Z) {
            start--;
        }
        return start < end && (end == filled || start == 0 || isLineEnd(buffer[start - 1])) ? start : filled;
    }

    private static boolean isLineEnd(char c) {
        return c == '\n' || c == '\r';
    }
}
