package io.github.cameltransform.internal.format.csv;

import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.format.spi.Spelling;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A source's {@code csv} member. What is absent is settled from the file.
 *
 * @param quote absent when the file has no quoting
 */
public record CsvOptions(
        Optional<Character> delimiter,
        Optional<Character> quote,
        Optional<Integer> skip,
        boolean skipBlankRows,
        boolean header,
        Optional<Charset> encoding,
        List<String> nulls,
        boolean quotedNulls,
        Spelling spelling)
        implements FormatOptions.Group {
    /** Those among which a file's own is looked for. */
    public static final List<Character> USUAL_DELIMITERS = List.of(',', ';', '\t', '|');

    public static final CsvOptions DEFAULTS = new CsvOptions(
            Optional.empty(),
            Optional.of('"'),
            Optional.empty(),
            true,
            true,
            Optional.empty(),
            List.of(""),
            true,
            Spelling.PLAIN);

    public static CsvOptions in(FormatOptions options) {
        return options.find(CsvOptions.class).orElse(DEFAULTS);
    }

    /** For the same values, written with commas, a header, every cell in quotes and the marker for NULL. */
    public CsvOptions forQuotedCopy(String nullMarker) {
        List<String> markers = Stream.concat(nulls.stream().filter(any -> quotedNulls), Stream.of(nullMarker))
                .toList();
        return new CsvOptions(
                Optional.of(','),
                Optional.of('"'),
                Optional.of(0),
                skipBlankRows,
                true,
                Optional.empty(),
                markers,
                true,
                spelling);
    }
}
