package io.github.cameltransform.internal.format.csv;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.lines.Header;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.support.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a CSV file is to be read, settled once from the recipe and the file's first lines.
 *
 * @param skippedLines those that are not even split into cells: the recipe's {@code skip}, or a {@code sep=} line
 */
record CsvDialect(char delimiter, int skippedLines, Header header, Optional<String> paddingWarning) {

    private static final Pattern SEP_LINE = Pattern.compile("(?i)(\"?)sep=([^\\r\\n\"])\\1[,;\\t| ]*+(?:[\\r\\n]|$)");

    static CsvDialect settle(SourceFile source, Optional<Character> preferred) throws IOException {
        TextFile file = source.text();
        CsvOptions options = CsvOptions.in(source.options());
        if (!source.formatStated()) {
            JsonAsCsv.refuse(file, options);
        }
        Optional<Character> announced = announcedDelimiter(file);
        int skipped = Math.max(options.skip().orElse(0), announced.isPresent() ? 1 : 0);
        List<Character> candidates =
                options.delimiter().or(() -> announced).map(List::of).orElse(CsvOptions.USUAL_DELIMITERS);

        List<CsvCandidate> readings = new ArrayList<>();
        List<BadQuote> failures = new ArrayList<>();
        for (char delimiter : candidates) {
            Head head = CsvLines.head(file, delimiter, skipped, options);
            head.failure().ifPresent(failure -> failures.add(new BadQuote(delimiter, head, failure)));
            if (!head.entries().isEmpty()) {
                readings.add(new CsvCandidate(delimiter, head, header(head, options)));
            }
        }
        if (readings.isEmpty()) {
            throw failures.isEmpty()
                    ? empty(file.errors(), skipped)
                    : failures.get(0).error();
        }
        CsvCandidate chosen = new DelimiterChoice(source.columns(), options, preferred, file.errors()).among(readings);
        if (source.columns().isEmpty() || !chosen.hasColumns(source.columns())) {
            for (BadQuote failure : failures) {
                if (failure.isHiddenBy(chosen, file, options)) {
                    throw failure.error();
                }
            }
        }
        chosen.header()
                .requireSoundNames(file.errors(), "state csv.skip or csv.header if this line is not the header.");
        return new CsvDialect(chosen.delimiter(), skipped, chosen.header(), chosen.paddingWarning());
    }

    ObjectNode toJson(CsvOptions options, Charset charset) {
        ObjectNode json = Json.object()
                .put("delimiter", String.valueOf(delimiter))
                .put("quote", options.quote().map(String::valueOf).orElse(""))
                .put("encoding", charset.name())
                .put("skip", options.header() ? header.line().number() - 1 : skippedLines)
                .put("header", options.header())
                .put("skip_blank_rows", options.skipBlankRows())
                .put("quoted_nulls", options.quotedNulls());
        options.nulls().forEach(json.putArray("nulls")::add);
        return json;
    }

    private static Header header(Head head, CsvOptions options) {
        if (!options.header()) {
            return Header.absent(head);
        }
        return Header.at(head, options.skip().isPresent() ? 0 : head.titleCount());
    }

    private static Optional<Character> announcedDelimiter(TextFile file) throws IOException {
        try (BufferedReader text = file.open()) {
            CharBuffer start = CharBuffer.allocate(1024);
            Matcher line = SEP_LINE.matcher(text.read(start) < 0 ? "" : start.flip());
            return line.lookingAt() ? Optional.of(line.group(2).charAt(0)) : Optional.empty();
        }
    }

    private static TransformException empty(SourceErrors errors, int skipped) {
        return errors.invalid("cannot be read: the file is empty"
                + (skipped > 0 ? " after line " + skipped + " (see csv.skip)" : "") + ". It needs at least a header.");
    }
}
