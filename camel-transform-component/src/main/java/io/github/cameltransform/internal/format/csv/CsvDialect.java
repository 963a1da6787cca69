package io.github.cameltransform.internal.format.csv;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Footer;
import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.lines.Header;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.lines.TextLines;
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
 * @param options the recipe's, with the delimiter and with the lines that are not even split into cells: those of
 *     {@code skip}, or a {@code sep=} line
 * @param lastLine the last above a footer that is stated by count
 */
record CsvDialect(CsvOptions options, long lastLine, Header header, Optional<String> warning) {

    private static final Pattern SEP_LINE = Pattern.compile("(?i)(\"?)sep=([^\\r\\n\"])\\1[,;\\t| ]*+(?:[\\r\\n]|$)");

    static CsvDialect settle(SourceFile source, CsvOptions stated, Optional<String> preferred) throws IOException {
        TextFile file = source.text();
        Layout layout = stated.layout();
        Optional<String> announced = announcedDelimiter(file);
        int skipped = Math.max(layout.skip().orElse(0), announced.isPresent() ? 1 : 0);
        CsvSyntax syntax = stated.syntax()
                .delimiter()
                .or(() -> announced)
                .map(stated.syntax()::withDelimiter)
                .orElse(stated.syntax());
        CsvOptions options = stated.with(layout.withSkip(skipped));
        long lastLine = TextLines.lastLine(file, options.layout(), syntax.separators());

        List<CsvCandidate> readings = new ArrayList<>();
        List<BadQuote> failures = new ArrayList<>();
        Head head = null;
        for (String delimiter : syntax.possibleDelimiters()) {
            if (head == null || !readsAlike(head, delimiter, syntax)) {
                head = CsvLines.head(file, options.with(syntax.withDelimiter(delimiter)), lastLine);
            }
            if (head.failure().isPresent()) {
                failures.add(new BadQuote(delimiter, head, head.failure().get()));
            }
            try {
                if (!head.entries().isEmpty()) {
                    readings.add(new CsvCandidate(delimiter, head, layout.header(head, file.errors())));
                }
            } catch (TransformException tooFewHeaderRows) {
                failures.add(new BadQuote(delimiter, head, tooFewHeaderRows));
            }
        }
        if (readings.isEmpty() && !failures.isEmpty()) {
            throw failures.get(0).error();
        } else if (readings.isEmpty()) {
            String delimiter = syntax.delimiter().or(() -> preferred).orElse(",");
            return withoutRows(options.with(syntax.withDelimiter(delimiter)), lastLine, file.errors());
        }
        CsvCandidate chosen = new DelimiterChoice(source.columns(), stated, preferred, file.errors()).among(readings);
        if (source.columns().isEmpty() || !chosen.hasColumns(source.columns())) {
            for (BadQuote failure : failures) {
                if (failure.isHiddenBy(chosen, file, options, lastLine)) {
                    throw failure.error();
                }
            }
        }
        layout.requireCertain(chosen.header(), chosen.head(), file.errors());
        chosen.header().requireSoundNames(file.errors(), "state all the names as csv.names.");
        return new CsvDialect(
                options.with(syntax.withDelimiter(chosen.delimiter())),
                lastLine,
                chosen.header(),
                chosen.paddingWarning());
    }

    /** Whether neither the head's own delimiter nor this one is in it, which spares a small message most of its readings. */
    private static boolean readsAlike(Head head, String delimiter, CsvSyntax syntax) {
        return head.failure().isEmpty()
                && !head.entries().isEmpty()
                && !syntax.trim()
                && syntax.escape().isEmpty()
                && head.entries().stream()
                        .allMatch(entry -> !entry.blankBelow()
                                && entry.line().cells().size() == 1
                                && !requireNonNull(entry.line().cells().get(0))
                                        .text()
                                        .contains(delimiter));
    }

    String delimiter() {
        return options.syntax().delimiter().orElseThrow();
    }

    ObjectNode toJson(Charset charset) {
        CsvSyntax syntax = options.syntax();
        Layout layout = options.layout();
        ObjectNode json = Json.object()
                .put("delimiter", delimiter())
                .put("quote", syntax.quote().map(String::valueOf).orElse(""))
                .put("encoding", charset.name())
                .put(
                        "skip",
                        layout.hasHeader()
                                ? header.firstLine() - 1
                                : layout.skip().orElse(0))
                .put("header", layout.hasHeader())
                .put("skip_blank_rows", options.skipBlankRows())
                .put("quoted_nulls", options.quotedNulls());
        options.nulls().forEach(json.putArray("nulls")::add);
        syntax.escape().ifPresent(escape -> json.put("escape", String.valueOf(escape)));
        if (options.padShortRows()) {
            json.put("short_rows", "pad");
        }
        if (syntax.trim()) {
            json.put("trim", true);
        }
        if (syntax.unwrapFormulas()) {
            json.put("unwrap_formulas", true);
        }
        return layout.addTo(json);
    }

    private static Optional<String> announcedDelimiter(TextFile file) throws IOException {
        try (BufferedReader text = file.open()) {
            CharBuffer start = CharBuffer.allocate(1024);
            Matcher line = SEP_LINE.matcher(text.read(start) < 0 ? "" : start.flip());
            return line.lookingAt() ? Optional.of(line.group(2)) : Optional.empty();
        }
    }

    /** A table that needs no header may have no line at all. */
    private static CsvDialect withoutRows(CsvOptions options, long lastLine, SourceErrors errors) {
        Layout layout = options.layout();
        if (!layout.hasHeader() && !layout.names().isEmpty()) {
            Header header = new Header(
                    new Line(0, List.of()),
                    layout.names(),
                    List.of(),
                    0,
                    layout.names().size());
            return new CsvDialect(options, lastLine, header, layout.only().map(Layout::noLineWarning));
        }
        if (layout.only().isPresent()) {
            throw errors.invalid("cannot be read: no line starts with '"
                    + layout.only().get() + "'. Mend csv.only; or, if there may be no rows, state csv.names.");
        }
        int skipped = layout.skip().orElse(0);
        throw errors.invalid("cannot be read: the file is empty"
                + (skipped > 0 ? " after line " + skipped + " (see csv.skip)" : "")
                + (layout.footer().equals(Footer.NONE) ? "" : " above its footer (see csv.footer)")
                + (layout.comment().isPresent() ? " but for comments" : "") + ". It needs at least a header.");
    }
}
