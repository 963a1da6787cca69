package io.github.cameltransform.internal.format.csv;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.lines.TextLines;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** CSV lines for {@code init} to look at. A line that cannot be split, as a title with quotes, does not end them. */
final class LenientLines implements Line.Reader {
    /** Each costs another pass over the lines above it. */
    private static final int MOST_BAD_LINES = 8;

    private final TextFile file;
    private final CsvOptions options;
    private final long lastLine;
    private final List<Long> badLines = new ArrayList<>();
    private final Consumer<Line> observer;
    private CsvLines lines;
    private long charactersLeft;
    private boolean gaveUp;

    /** It ends after so many characters. A quoted cell is a STRING. */
    LenientLines(TextFile file, CsvOptions options, long characters, Consumer<Line> observer) throws IOException {
        this.file = file;
        this.options = new CsvOptions(
                options.syntax(),
                options.layout(),
                true,
                false,
                options.encoding(),
                List.of(),
                false,
                options.spelling());
        this.lastLine =
                TextLines.lastLine(file, options.layout(), options.syntax().separators());
        this.observer = observer;
        this.lines = new CsvLines(file, this.options, lastLine);
        this.charactersLeft = characters;
    }

    @Override
    public @Nullable Line next() throws IOException {
        try {
            Line line = charactersLeft <= 0 || gaveUp ? null : lines.next();
            if (line != null) {
                for (int i = 0; i < line.cells().size(); i++) {
                    charactersLeft -= 1 + line.text(i).length();
                }
                observer.accept(line);
            }
            return line;
        } catch (TransformException e) {
            long number = e.error().line().orElseThrow(() -> e);
            badLines.add(number);
            gaveUp = badLines.size() > MOST_BAD_LINES || number > Integer.MAX_VALUE;
            lines.close();
            lines = new CsvLines(file, options.with(options.layout().withSkip((int) number)), lastLine);
            // Such a cell fits any column, so the line stays with the rows around it, and the reader refuses it there.
            return new Line(number, List.of(new Cell(Cell.Kind.UNTYPED, "?")));
        }
    }

    List<Long> badLines() {
        return badLines;
    }

    boolean gaveUp() {
        return gaveUp;
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}
