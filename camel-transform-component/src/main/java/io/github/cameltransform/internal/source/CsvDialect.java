package io.github.cameltransform.internal.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.recipe.CsvOptions;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a CSV file is to be read, settled once from the recipe and the file's first lines.
 *
 * @param skippedLines those that are not even split into cells: the recipe's {@code skip}, or a {@code sep=} line
 */
record CsvDialect(char delimiter, int skippedLines, Header header, Optional<String> paddingWarning) {

    private static final Pattern SEP_LINE = Pattern.compile("(?i)(\"?)sep=([^\\r\\n\"])\\1[,;\\t| ]*+(?:[\\r\\n]|$)");

    /** The file as it looks under one delimiter. */
    private record Reading(char delimiter, Head head, Header header) {
        int width() {
            return header.names().size();
        }

        long headerLine() {
            return header.line().number();
        }

        boolean fits(Line line) {
            return line.cells().size() >= width() && line.filledWidth() <= width();
        }

        /** The share of the lines below the header that fit it. */
        double agreement() {
            List<Line> rows = head.entries().stream()
                    .map(Head.Entry::line)
                    .filter(line -> line.number() > headerLine())
                    .toList();
            int total = rows.size() + (head.failure().isPresent() ? 1 : 0);
            return total == 0 ? 1 : (double) rows.stream().filter(this::fits).count() / total;
        }

        Optional<String> paddingWarning() {
            Line last = head.entries().get(head.entries().size() - 1).line();
            boolean padded = width() > 1
                    && last.number() > headerLine()
                    && Stream.of(header.line(), last)
                            .allMatch(line -> line.cells().stream()
                                            .skip(1)
                                            .allMatch(cell -> cell == null
                                                    || cell.text().isEmpty()
                                                    || cell.text().startsWith(" "))
                                    && line.filledWidth() > 1);
            return Optional.of(
                            "a space follows each separator, and is read as part of the value. If it is not, trim it in a step")
                    .filter(warning -> padded);
        }

        boolean hasRowAt(long number) {
            return head.entries().stream().anyMatch(entry -> entry.line().number() == number && fits(entry.line()));
        }
    }

    /** A preferred delimiter wins a tie: that of a .tsv file, or of a collection's first page. */
    static CsvDialect settle(TextFile file, SourceDefinition source, Optional<Character> preferred) throws IOException {
        CsvOptions options = source.csv();
        Optional<Character> announced = announcedDelimiter(file);
        int skipped = Math.max(options.skip().orElse(0), announced.isPresent() ? 1 : 0);
        List<Character> candidates =
                options.delimiter().or(() -> announced).map(List::of).orElse(CsvOptions.USUAL_DELIMITERS);

        List<Reading> readings = new ArrayList<>();
        List<TransformException> failures = new ArrayList<>();
        for (char delimiter : candidates) {
            try (CsvLines lines = new CsvLines(file, delimiter, skipped, options)) {
                Head head = Head.read(lines);
                head.failure().ifPresent(failures::add);
                if (!head.entries().isEmpty()) {
                    readings.add(new Reading(delimiter, head, header(head, options)));
                }
            }
        }
        if (readings.isEmpty()) {
            throw failures.isEmpty() ? empty(file.errors(), skipped) : failures.get(0);
        }
        Reading chosen = choose(withListedColumns(readings, source), preferred, file.errors());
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

    private static List<Reading> withListedColumns(List<Reading> readings, SourceDefinition source) {
        List<Reading> having = readings.stream()
                .filter(reading -> Names.keys(reading.header().names()).containsAll(Names.keys(source.columns())))
                .toList();
        return having.isEmpty() ? readings : having;
    }

    private static Reading choose(List<Reading> readings, Optional<Character> preferred, SourceErrors errors) {
        // Under a delimiter that only a few values hold, their lines look like a header below titles.
        List<Reading> split = readings.stream()
                .filter(reading -> reading.header().line().cells().size() > 1)
                .filter(reading -> reading.header().titles().isEmpty() || reading.agreement() >= 0.5)
                .sorted(Comparator.comparingDouble((Reading reading) -> -reading.agreement())
                        .thenComparingLong(Reading::headerLine)
                        .thenComparing(reading -> !preferred.equals(Optional.of(reading.delimiter())))
                        .thenComparingInt(reading -> -reading.width()))
                .toList();
        if (split.isEmpty()) {
            return oneColumn(readings, preferred);
        }
        Reading best = split.get(0);
        // A ragged file must not pass as a clean one under another delimiter, with its header taken for a title.
        for (Reading other : split) {
            if (other.headerLine() < best.headerLine() && other.hasRowAt(best.headerLine())) {
                return other;
            }
        }
        if (split.size() > 1 && isTie(best, split.get(1)) && !preferred.equals(Optional.of(best.delimiter()))) {
            throw errors.invalidAt(
                    best.headerLine(),
                    "the cells could be separated by '" + best.delimiter() + "' or by '"
                            + split.get(1).delimiter() + "'. State csv.delimiter.");
        }
        return best;
    }

    private static boolean isTie(Reading best, Reading next) {
        return next.agreement() == 1 && next.headerLine() == best.headerLine() && next.width() == best.width();
    }

    private static Reading oneColumn(List<Reading> readings, Optional<Character> preferred) {
        Reading reading = readings.stream()
                .filter(each -> preferred.equals(Optional.of(each.delimiter())))
                .findFirst()
                .orElse(readings.get(0));
        return reading.header().titles().isEmpty()
                ? reading
                : new Reading(reading.delimiter(), reading.head(), Header.at(reading.head(), 0));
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
