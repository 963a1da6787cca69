package io.github.cameltransform.internal.format.csv;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.spi.TextFile;
import java.io.IOException;
import java.util.List;

/**
 * Where a CSV file's first lines stop making sense under one delimiter. Under any other, the quote at fault stands in
 * the middle of a cell and is data, so a wrong delimiter may read the file without complaint.
 *
 * @param above the lines before the one at fault
 */
record BadQuote(String delimiter, Head above, TransformException error) {

    /** Whether that reading took the line for its header or a title only because of the fault. */
    boolean isHiddenBy(CsvCandidate chosen, TextFile file, CsvOptions options, long lastLine) throws IOException {
        long line = error.error().line().orElse(Long.MAX_VALUE);
        if (line > chosen.headerLine()
                || options.syntax().quote().isEmpty()
                || !chosen.hasUnquoted(delimiter + options.syntax().quote().get(), line)) {
            return false;
        }
        if (!chosen.isTable()) {
            return true;
        }
        CsvOptions further = options.with(options.syntax().withDelimiter(delimiter))
                .with(options.layout().withSkip(Math.toIntExact(line)));
        List<Head.Entry> below = CsvLines.head(file, further, lastLine).entries();
        return below.isEmpty()
                ? above.entries().stream().anyMatch(BadQuote::isSplit)
                : below.stream().allMatch(BadQuote::isSplit);
    }

    private static boolean isSplit(Head.Entry entry) {
        return entry.line().cells().size() > 1;
    }
}
