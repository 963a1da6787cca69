package io.github.cameltransform.internal.format.lines;

import io.github.cameltransform.internal.format.spi.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Pattern;

/** A last row that adds up the others. Only the recipe may drop a row, so it stays data, but with a warning. */
public final class TotalsRow {
    private static final Pattern LABEL =
            Pattern.compile("(?i)\"?\\s*+(grand )?(totals?|sum|summe|gesamt):?\\s*+\"?([,;\\t|].*)?");
    private static final Pattern BLANK = Pattern.compile("[,;|\"\\s\\x1A]*+");
    private static final int TAIL_BYTES = 4096;

    private TotalsRow() {}

    /** Looks only at the end of the file, which may be too large to read for this. */
    public static Optional<String> warningFor(TextFile file) throws IOException {
        try (InputStream bytes = file.bytes().open()) {
            bytes.skipNBytes(Math.max(0, file.bytes().size() - TAIL_BYTES));
            return new String(bytes.readNBytes(TAIL_BYTES), file.charset())
                    .lines()
                    .skip(1)
                    .filter(line -> !BLANK.matcher(line).matches())
                    .reduce((earlier, later) -> later)
                    .flatMap(TotalsRow::warningFor);
        }
    }

    public static Optional<String> warningFor(String lastRow) {
        return Optional.of(
                        "the last row looks like a total, and is read as data. If it is one, filter it out in a step")
                .filter(warning -> LABEL.matcher(lastRow).matches());
    }
}
