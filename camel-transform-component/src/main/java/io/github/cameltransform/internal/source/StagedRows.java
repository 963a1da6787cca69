package io.github.cameltransform.internal.source;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.github.cameltransform.internal.sandbox.ScratchOutput;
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
final class StagedRows implements AutoCloseable {
    private static final int SMALLEST_LINE_LIMIT = 256 << 10;

    private final Path file;
    private final Workspace workspace;
    private final CsvWriter writer;
    private final List<@Nullable String> line = new ArrayList<>();
    private long longestLineBytes;
    private int narrowest = Integer.MAX_VALUE;

    StagedRows(Workspace workspace) {
        this.workspace = workspace;
        this.file = workspace.newFile("rows");
        this.writer = CsvWriter.builder()
                .quoteStrategy(new QuoteAllText())
                .lineDelimiter(LineDelimiter.LF)
                .build(new ScratchOutput(file));
    }

    void add(List<? extends @Nullable String> cells) {
        workspace.checkpoint();
        // A first cell of our own keeps a row of one NULL from being a blank line.
        line.clear();
        line.add("");
        line.addAll(cells);
        long bytes = 0;
        for (String cell : line) {
            bytes += 3 + (cell == null ? 0 : 3L * cell.length());
        }
        longestLineBytes = Math.max(longestLineBytes, bytes);
        narrowest = Math.min(narrowest, cells.size());
        writer.writeRecord(line);
    }

    Path file() {
        return file;
    }

    /** The SELECT that reads the rows back, once they are all written. */
    String select(List<String> columns) {
        String types = IntStream.rangeClosed(0, columns.size())
                .mapToObj(i -> "c" + i + ": 'VARCHAR'")
                .collect(joining(", ", "{", "}"));
        String names = IntStream.range(0, columns.size())
                .mapToObj(i -> "c" + (i + 1) + " as " + identifier(columns.get(i)))
                .collect(joining(", "));
        long lineLimit = Math.max(longestLineBytes, SMALLEST_LINE_LIMIT);
        return "select " + names + " from read_csv(" + literal(file) + ", columns = " + types
                + ", auto_detect = false, header = false, delim = ',', quote = '\"', escape = '\"', new_line = '\\n',"
                + " allow_quoted_nulls = false, compression = 'none', hive_partitioning = false, max_line_size = "
                + lineLimit
                + ", buffer_size = " + 2 * lineLimit
                + (narrowest < columns.size() ? ", null_padding = true, parallel = false)" : ")");
    }

    @Override
    public void close() throws IOException {
        writer.close();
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
