package io.github.cameltransform.internal.source;

import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.github.cameltransform.internal.sandbox.ScratchOutput;
import io.github.cameltransform.internal.sandbox.ScratchSpace;
import io.github.cameltransform.internal.sandbox.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of text on their way to DuckDB, in a scratch CSV whose dialect leaves no doubt: text is always quoted and NULL
 * never is. A row may be shorter than a later one, so columns can be discovered while the rows stream by.
 */
final class StagedRows implements RowSink, AutoCloseable {
    private static final int SMALLEST_LINE_LIMIT = 256 << 10;

    private final TextColumns columns;
    private final Path file;
    private final Workspace workspace;
    private final CsvWriter writer;
    private final List<@Nullable String> line = new ArrayList<>();
    private String page = "0";
    private int width;
    private long longestLineBytes;
    private int narrowest = Integer.MAX_VALUE;

    StagedRows(TextColumns columns, Workspace workspace) {
        this.columns = columns;
        this.workspace = workspace;
        this.file = workspace.newFile("rows");
        this.writer = CsvWriter.builder()
                .quoteStrategy(new QuoteAllText())
                .lineDelimiter(LineDelimiter.LF)
                .build(new ScratchOutput(file));
    }

    /** The rows that follow are from this page of a collection. */
    void startPage(int ordinal) {
        page = Integer.toString(ordinal);
    }

    @Override
    public int column(String name) {
        int place = columns.column(name);
        width = Math.max(width, place + 1);
        return place;
    }

    @Override
    public void add(List<@Nullable Cell> row) {
        workspace.checkpoint();
        columns.add(row);
        // The page comes first, which also keeps a row of one NULL from being a blank line.
        line.clear();
        line.add(page);
        long bytes = 16;
        for (int i = 0; i < width; i++) {
            Cell cell = i < row.size() ? row.get(i) : null;
            line.add(cell == null ? null : cell.text());
            bytes += 3 + (cell == null ? 0 : 3L * cell.text().length());
        }
        longestLineBytes = Math.max(longestLineBytes, bytes);
        narrowest = Math.min(narrowest, width);
        writer.writeRecord(line);
    }

    Path file() {
        return file;
    }

    /** The SELECT that reads the rows back, once they are all written, as {@code page, c0, c1, …}. */
    String select() {
        String names = IntStream.range(0, width)
                .mapToObj(i -> ", c" + (i + 1) + " as c" + i)
                .collect(joining());
        return "select c0::bigint as page" + names + " from read_csv(" + literal(file) + ", "
                + TextColumns.readCsvOptions(width + 1, Math.max(longestLineBytes, SMALLEST_LINE_LIMIT))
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
