package io.github.cameltransform.internal.format.csv;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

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
        Spelling spelling) {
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

    /** How numbers and dates are written, for typed binding. */
    public record Spelling(char decimalSeparator, Optional<Character> thousandsSeparator, Optional<String> dateFormat) {
        public static final Spelling PLAIN = new Spelling('.', Optional.empty(), Optional.empty());
    }
}
