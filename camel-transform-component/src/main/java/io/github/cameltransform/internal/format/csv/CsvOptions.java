package io.github.cameltransform.internal.format.csv;

import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.format.spi.Spelling;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A source's {@code csv} member. What is absent is settled from the file. */
public record CsvOptions(
        CsvSyntax syntax,
        Layout layout,
        boolean skipBlankRows,
        boolean padShortRows,
        Optional<Charset> encoding,
        List<String> nulls,
        boolean quotedNulls,
        Spelling spelling)
        implements FormatOptions.Group {

    public static final CsvOptions DEFAULTS = new CsvOptions(
            CsvSyntax.USUAL, Layout.defaults("csv"), true, false, Optional.empty(), List.of(""), true, Spelling.PLAIN);

    public static CsvOptions in(FormatOptions options) {
        return options.find(CsvOptions.class).orElse(DEFAULTS);
    }

    public CsvOptions with(CsvSyntax other) {
        return new CsvOptions(other, layout, skipBlankRows, padShortRows, encoding, nulls, quotedNulls, spelling);
    }

    public CsvOptions with(Layout other) {
        return new CsvOptions(syntax, other, skipBlankRows, padShortRows, encoding, nulls, quotedNulls, spelling);
    }

    CsvOptions withShortRowsPadded() {
        return new CsvOptions(syntax, layout, skipBlankRows, true, encoding, nulls, quotedNulls, spelling);
    }

    /** For the same values, written with commas, a header, every cell in quotes and the marker for NULL. */
    public CsvOptions forQuotedCopy(String nullMarker) {
        List<String> markers = Stream.concat(nulls.stream().filter(any -> quotedNulls), Stream.of(nullMarker))
                .toList();
        return new CsvOptions(
                CsvSyntax.USUAL.withDelimiter(","),
                DEFAULTS.layout.withSkip(0),
                skipBlankRows,
                false,
                Optional.empty(),
                markers,
                true,
                spelling);
    }
}
