package io.github.cameltransform.internal.format.csv;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.support.CsvCollector;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits CSV into lines of cells, strictly, under one delimiter. A quoted cell that must stay text is a STRING. */
final class CsvLines implements Line.Reader {
    /** Not a character in any text, so it stands for no quoting at all. */
    private static final char NO_QUOTE = '\uFFFF';

    private final TextFile file;
    private final BufferedReader text;
    private final Collector collector;
    private final Iterator<Line> lines;

    CsvLines(TextFile file, char delimiter, int skippedLines, CsvOptions options) throws IOException {
        this(file, delimiter, skippedLines, options, options.quotedNulls() ? Cell.Kind.UNTYPED : Cell.Kind.STRING);
    }

    /** The first lines, in which every quoted cell is a STRING. */
    static Head head(TextFile file, char delimiter, int skippedLines, CsvOptions options) throws IOException {
        try (CsvLines lines = new CsvLines(file, delimiter, skippedLines, options, Cell.Kind.STRING)) {
            return Head.read(lines);
        }
    }

    private CsvLines(TextFile file, char delimiter, int skippedLines, CsvOptions options, Cell.Kind quotedKind)
            throws IOException {
        this.file = file;
        this.text = file.open();
        try {
            skip(skippedLines);
        } catch (IOException | RuntimeException e) {
            text.close();
            throw e;
        }
        this.collector = new Collector(skippedLines, quotedKind);
        this.lines = CsvReader.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter(options.quote().orElse(NO_QUOTE))
                .commentCharacter('\uFFFE')
                .skipEmptyLines(false)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(Line.MAX_CHARACTERS)
                .build(collector, text)
                .iterator();
    }

    @Override
    public @Nullable Line next() throws IOException {
        try {
            return lines.hasNext() ? lines.next() : null;
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (CsvParseException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw cause instanceof TransformException typed ? typed : malformed(String.valueOf(cause.getMessage()));
        }
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    private TransformException malformed(String libraryWords) {
        if (libraryWords.contains("maximum buffer size")) {
            return tooLarge();
        }
        String cause = libraryWords.contains("after closing quote")
                ? "there is text after a closing quote, or an earlier quote is not closed"
                : "a quote is not closed";
        return file.errors()
                .invalidAt(
                        collector.line,
                        cause + ". Close it and double any quote inside the cell, or state csv.quote (\"\" for none).");
    }

    private TransformException tooLarge() {
        return file.errors()
                .invalidAt(
                        collector.line,
                        "the row passes the ceiling of " + Line.MAX_CHARACTERS + " characters or " + Line.MAX_CELLS
                                + " cells. Look for a quote that is not closed, or state the source's format.");
    }

    // Not readLine, which would hold an endless line.
    private void skip(int count) throws IOException {
        for (int left = count; left > 0; ) {
            int c = text.read();
            if (c == '\r') {
                text.mark(1);
                if (text.read() != '\n') {
                    text.reset();
                }
            }
            left = c < 0 ? 0 : c == '\r' || c == '\n' ? left - 1 : left;
        }
    }

    private final class Collector extends CsvCollector<Cell, Line> {
        private final int skippedLines;
        private final Cell.Kind quotedKind;
        private long line;
        private int characters;

        Collector(int skippedLines, Cell.Kind quotedKind) {
            this.skippedLines = skippedLines;
            this.quotedKind = quotedKind;
        }

        @Override
        protected void beginRecord(long startingLine) {
            super.beginRecord(startingLine);
            line = startingLine + skippedLines;
            characters = 0;
        }

        @Override
        protected Cell cell(String text, boolean quoted) {
            characters += text.length();
            if (characters > Line.MAX_CHARACTERS || getFieldCount() == Line.MAX_CELLS) {
                throw tooLarge();
            }
            return new Cell(quoted ? quotedKind : Cell.Kind.UNTYPED, text);
        }

        @Override
        protected Line row(List<@Nullable Cell> cells) {
            return new Line(line, cells);
        }
    }
}
