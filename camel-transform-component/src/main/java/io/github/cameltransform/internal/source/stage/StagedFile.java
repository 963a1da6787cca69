package io.github.cameltransform.internal.source.stage;

import static io.github.cameltransform.internal.support.Quote.literal;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.github.cameltransform.internal.format.csv.PlainCsv;
import io.github.cameltransform.internal.scratch.ScratchOutput;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lines of text in a scratch CSV whose dialect leaves no doubt: text is always quoted and NULL never is. */
final class StagedFile implements AutoCloseable {
    private static final int SMALLEST_LINE_LIMIT = 256 << 10;

    private final Path path;
    private final CsvWriter writer;
    private long longestLineBytes;
    private int narrowest = Integer.MAX_VALUE;

    StagedFile(Path path) {
        this.path = path;
        this.writer = CsvWriter.builder()
                .quoteStrategy(new QuoteAllText())
                .lineDelimiter(LineDelimiter.LF)
                .build(new ScratchOutput(path));
    }

    void add(List<@Nullable String> line) {
        long bytes = 0;
        for (String cell : line) {
            bytes += 3 + (cell == null ? 0 : 3L * cell.length());
        }
        longestLineBytes = Math.max(longestLineBytes, bytes);
        narrowest = Math.min(narrowest, line.size());
        writer.writeRecord(line);
    }

    Path path() {
        return path;
    }

    /** What reads the lines back, as so many columns. */
    String scan(int width) {
        return "read_csv(" + literal(path) + ", "
                + PlainCsv.readCsvOptions(width, Math.max(longestLineBytes + 16, SMALLEST_LINE_LIMIT))
                + ", header = false, delim = ',', new_line = '\\n', allow_quoted_nulls = false"
                // DuckDB cannot split a padded file among threads when a cell holds a line break.
                + (narrowest < width ? ", null_padding = true, parallel = false)" : ")");
    }

    @Override
    public void close() {
        try {
            writer.close();
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    private static final class QuoteAllText implements QuoteStrategy {
        @Override
        public boolean quoteEmpty(int line, int cell) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int cell, String value) {
            return true;
        }
    }
}
