package io.github.cameltransform.internal.format.csv;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.lines.TextLines;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits CSV into lines of cells, strictly, under one delimiter. A quoted cell that must stay text is a STRING. */
final class CsvLines implements Line.Reader, InputRow {

    /** An escaped N. It is NULL, yet unlike an empty cell it keeps its row from being blank. No other cell is JSON. */
    static final Cell NULL = new Cell(Cell.Kind.JSON, "\\N");

    /** A line end stops every scan, so it stands for a mark that the syntax does not have. */
    private static final char NO_MARK = '\n';

    private static final Pattern FORMULA = Pattern.compile("=\"((?:[^\"]++|\"\")*+)\"");

    private final SourceErrors errors;
    private final TextLines text;
    private final CsvSyntax syntax;
    private final Layout layout;
    private final String delimiter;
    private final boolean whitespace;
    private final char quote;
    private final char escape;
    private final Cell.Kind quotedKind;

    private final StringBuilder cell = new StringBuilder();
    private long line;
    private int width;
    private int characters;
    private boolean wanted;
    private boolean escapedN;
    private boolean keepsText;
    private String lineEnd = "";

    /** The options must have a delimiter. The last line is as {@link TextLines#lastLine} gives it. */
    CsvLines(TextFile file, CsvOptions options, long lastLine) throws IOException {
        this(file, options, lastLine, options.quotedNulls() ? Cell.Kind.UNTYPED : Cell.Kind.STRING);
    }

    /** The first lines, in which every quoted cell is a STRING. */
    static Head head(TextFile file, CsvOptions options, long lastLine) throws IOException {
        try (CsvLines lines = new CsvLines(file, options, lastLine, Cell.Kind.STRING)) {
            return Head.read(lines);
        }
    }

    private CsvLines(TextFile file, CsvOptions options, long lastLine, Cell.Kind quotedKind) throws IOException {
        this.errors = file.errors();
        this.syntax = options.syntax();
        this.layout = options.layout();
        this.delimiter = syntax.delimiter().orElseThrow();
        this.whitespace = delimiter.equals(CsvSyntax.WHITESPACE);
        this.quote = syntax.quote().orElse(NO_MARK);
        this.escape = syntax.escape().orElse(NO_MARK);
        this.quotedKind = quotedKind;
        this.text = new TextLines(file, layout, lastLine);
    }

    @Override
    public @Nullable Line next() throws IOException {
        while (text.nextRow()) {
            line = text.line();
            wanted = isWanted();
            if (keepsText) {
                text.mark();
            }
            // A row of another type is split too, since a line inside its quotes could pass for one that is wanted.
            List<@Nullable Cell> cells = cells();
            if (wanted) {
                return new Line(line, cells);
            }
        }
        return null;
    }

    /** From here on, each line has its {@link #text}. */
    void keepText() {
        keepsText = true;
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public @Nullable String text() {
        if (!keepsText) {
            return null;
        }
        String whole = text.sinceMark();
        return whole.substring(0, whole.length() - lineEnd.length());
    }

    boolean hasLineEnd() {
        return !lineEnd.isEmpty();
    }

    void requireFooter() {
        text.requireFooter();
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    private boolean isWanted() throws IOException {
        String only = layout.only().orElse(null);
        return only == null || text.isAt(only) || (quote != NO_MARK && text.isAt(quote + only));
    }

    private List<@Nullable Cell> cells() throws IOException {
        List<@Nullable Cell> cells = new ArrayList<>(width);
        characters = 0;
        do {
            Cell next = cell();
            characters += next.text().length();
            if (characters > Line.MAX_CHARACTERS || cells.size() == Line.MAX_CELLS) {
                throw tooLarge();
            }
            cells.add(next);
        } while (takeDelimiter());
        lineEnd = text.takeLineEnd();
        width = cells.size();
        return cells;
    }

    private boolean takeDelimiter() throws IOException {
        if (whitespace) {
            skipPadding();
            return !text.isAtLineEnd();
        }
        return text.take(delimiter);
    }

    private Cell cell() throws IOException {
        cell.setLength(0);
        escapedN = false;
        skipPadding();
        if (isAt(quote)) {
            text.advance();
            readQuoted(quote);
            skipPadding(syntax.trim() && !whitespace);
            if (isAtCellEnd()) {
                return finished(quotedKind);
            }
            if (wanted || text.line() > line) {
                throw badQuote("there is text after a closing quote, or an earlier quote is not closed");
            }
        } else if (syntax.unwrapFormulas() && text.take("=\"")) {
            // Its quotes may hold a delimiter. The formula is put together again, as more of it may follow.
            readQuoted('"');
            cell.replace(0, cell.length(), "=\"" + cell.toString().replace("\"", "\"\"") + '"');
            if (text.line() > line && !isAtCellEnd()) {
                throw badQuote("a quote is not closed");
            }
        }
        return unquoted();
    }

    private Cell unquoted() throws IOException {
        int untrimmed = 0;
        while (true) {
            String part = whitespace
                    ? text.takeUntil(' ', '\t', escape)
                    : text.takeUntil(delimiter.charAt(0), escape, escape);
            boolean ended = isAtCellEnd();
            if (ended && cell.isEmpty() && !syntax.trim()) {
                return new Cell(Cell.Kind.UNTYPED, part);
            }
            append(part);
            if (ended) {
                break;
            } else if (isAt(escape)) {
                readEscaped();
                untrimmed = cell.length();
            } else {
                cell.append((char) text.peek());
                text.advance();
            }
        }
        while (syntax.trim() && cell.length() > untrimmed && isPadding(cell.charAt(cell.length() - 1))) {
            cell.setLength(cell.length() - 1);
        }
        return finished(Cell.Kind.UNTYPED);
    }

    private void readQuoted(char mark) throws IOException {
        while (true) {
            append(text.takeUntil(mark, escape, escape));
            if (text.peek() == TextLines.END) {
                throw badQuote(
                        layout.footer().lines() > 0
                                ? "a quote is not closed above the lines of csv.footer"
                                : "a quote is not closed");
            } else if (text.isAtLineEnd()) {
                cell.append(text.takeLineEnd());
            } else if (isAt(escape)) {
                readEscaped();
            } else if (isAt(mark)) {
                text.advance();
                if (!isAt(mark)) {
                    return;
                }
                text.advance();
                cell.append(mark);
            }
        }
    }

    private void readEscaped() throws IOException {
        text.advance();
        int next = text.peek();
        if (next == TextLines.END) {
            throw errors.invalidAt(
                    line, "the data ends in the escape " + escape + ", so it may be cut short. Send it again.");
        } else if (text.isAtLineEnd()) {
            cell.append(text.takeLineEnd());
            return;
        }
        text.advance();
        escapedN = next == 'N';
        cell.append(
                switch (next) {
                    case 't' -> '\t';
                    case 'n' -> '\n';
                    case 'r' -> '\r';
                    case '0' -> '\0';
                    default -> (char) next;
                });
    }

    private Cell finished(Cell.Kind kind) {
        if (escapedN && cell.length() == 1 && kind == Cell.Kind.UNTYPED) {
            return NULL;
        }
        String value = cell.toString();
        if (syntax.unwrapFormulas() && value.startsWith("=")) {
            Matcher formula = FORMULA.matcher(value);
            value = formula.matches() ? formula.group(1).replace("\"\"", "\"") : value;
        }
        return new Cell(kind, value);
    }

    private void append(String part) {
        if (characters + cell.length() + part.length() > Line.MAX_CHARACTERS) {
            throw tooLarge();
        }
        cell.append(part);
    }

    private boolean isAt(char mark) throws IOException {
        return mark != NO_MARK && text.peek() == mark;
    }

    private boolean isAtCellEnd() throws IOException {
        return (whitespace ? isPadding(text.peek()) : text.isAt(delimiter)) || text.isAtLineEnd();
    }

    private void skipPadding() throws IOException {
        skipPadding(whitespace || syntax.trim());
    }

    private void skipPadding(boolean allowed) throws IOException {
        while (allowed && isPadding(text.peek()) && (whitespace || !text.isAt(delimiter))) {
            text.advance();
        }
    }

    private static boolean isPadding(int c) {
        return c == ' ' || c == '\t';
    }

    private TransformException badQuote(String cause) {
        return errors.invalidAt(line, cause + ". Close it and double any quote inside the cell.");
    }

    private TransformException tooLarge() {
        return errors.invalidAt(
                line,
                "the row passes the ceiling of " + Line.MAX_CHARACTERS + " characters or " + Line.MAX_CELLS
                        + " cells. Look for a quote that is not closed, or state the source's format.");
    }
}
