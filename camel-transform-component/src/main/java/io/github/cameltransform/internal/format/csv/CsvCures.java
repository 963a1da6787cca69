package io.github.cameltransform.internal.format.csv;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Footer;
import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.lines.Header;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.lines.TextLines;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the options under which a refused CSV file can be read. Each is tried on the whole file, so that an error names
 * only what helps. They are offered with their condition, since only the user knows whether a line is a row.
 */
final class CsvCures {

    private static final int MOST_TRIALS = 12;
    private static final int MOST_OFFERED = 2;
    private static final int MOST_NAMES_SHOWN = 40;
    private static final int MOST_FITTING_FOOTER_LINES = 5;

    /** In the order in which they combine. A cure takes at most one from each. */
    private enum Stage {
        SYNTAX,
        COMMENT,
        START,
        END
    }

    private record Cure(List<String> conditions, List<String> settings, CsvOptions options) {
        Cure and(String condition, String setting, CsvOptions changed) {
            return new Cure(
                    Stream.concat(conditions.stream(), Stream.of(condition)).toList(),
                    Stream.concat(settings.stream(), Stream.of("csv." + setting))
                            .toList(),
                    changed);
        }

        String sentence() {
            return " If " + String.join(" and ", conditions) + ", state " + String.join(" and ", settings)
                    + " in the source.";
        }
    }

    private final SourceFile source;
    private final TextFile file;
    private final Optional<String> preferred;
    private final List<Cure> found = new ArrayList<>();
    private int trials;

    private CsvCures(SourceFile source, Optional<String> preferred) {
        this.source = source;
        this.file = source.text();
        this.preferred = preferred;
    }

    /** The refusal, with the cures that work after its own words. */
    static TransformException addedTo(TransformException refusal, SourceFile source, Optional<String> preferred)
            throws IOException {
        TransformError error = refusal.error();
        if (!isAboutALine(refusal) || error.column().isPresent()) {
            return refusal;
        }
        CsvCures cures = new CsvCures(source, preferred);
        long line = error.line().orElseThrow();
        try {
            cures.search(new Cure(List.of(), List.of(), CsvOptions.in(source.options())), line, 0);
        } catch (CharacterCodingException furtherDown) {
            return refusal;
        }
        return ErrorCode.TRANSFORM_SOURCE_INVALID
                .error(error.detail() + cures.found.stream().map(Cure::sentence).collect(joining()))
                .withSource(source.errors().source())
                .withLine(line)
                .exception();
    }

    private static boolean isAboutALine(TransformException e) {
        return e.error().code() == ErrorCode.TRANSFORM_SOURCE_INVALID
                && e.error().line().isPresent();
    }

    private void search(Cure base, long faultyLine, int firstStage) throws IOException {
        Optional<CsvDialect> dialect = settled(base.options());
        for (int stage = firstStage; stage < Stage.values().length && found.size() < MOST_OFFERED; stage++) {
            List<Cure> candidates = switch (Stage.values()[stage]) {
                case SYNTAX -> otherSyntax(base, faultyLine);
                case COMMENT -> comments(base, faultyLine, dialect);
                case START -> otherStart(base, dialect);
                case END -> dialect.isPresent() ? otherEnd(base, faultyLine, dialect.get()) : List.of();
            };
            for (Cure cure : candidates) {
                if (found.size() < MOST_OFFERED && trials++ < MOST_TRIALS) {
                    attempt(cure, faultyLine, stage);
                }
            }
        }
    }

    private void attempt(Cure cure, long faultyLine, int stage) throws IOException {
        try {
            CsvDialect dialect = CsvDialect.settle(source, cure.options(), preferred);
            boolean hasColumns = Names.keys(dialect.header().names()).containsAll(Names.keys(source.columns()));
            // One cure stands for those that only add to it.
            boolean isNew = found.stream().noneMatch(other -> cure.settings().containsAll(other.settings()));
            if (isNew && hasColumns && CsvRows.count(file, dialect) > 0) {
                found.add(cure);
            }
        } catch (TransformException e) {
            if (e.error().code() != ErrorCode.TRANSFORM_SOURCE_INVALID) {
                throw e;
            }
            if (isAboutALine(e) && e.error().line().orElseThrow() > faultyLine && found.isEmpty()) {
                search(cure, e.error().line().orElseThrow(), stage + 1);
            }
        }
    }

    private Optional<CsvDialect> settled(CsvOptions options) throws IOException {
        try {
            return Optional.of(CsvDialect.settle(source, options, preferred));
        } catch (TransformException e) {
            if (e.error().code() != ErrorCode.TRANSFORM_SOURCE_INVALID) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private List<Cure> otherSyntax(Cure base, long faultyLine) throws IOException {
        CsvOptions options = base.options();
        CsvSyntax syntax = options.syntax();
        String line = startOfLine(faultyLine);
        List<Cure> cures = new ArrayList<>();
        if (syntax.escape().isEmpty() && line.matches("(?s).*\\\\([\",;|\t].*)?")) {
            CsvSyntax escaped = syntax.withMarks(syntax.quote(), Optional.of('\\'));
            cures.add(base.and("a backslash is an escape", "escape: \"\\\\\"", options.with(escaped)));
        }
        if (!syntax.unwrapFormulas() && line.contains("=\"")) {
            CsvSyntax formulas =
                    new CsvSyntax(syntax.delimiter(), syntax.quote(), syntax.escape(), syntax.trim(), true);
            cures.add(base.and("cells are formulas", "unwrap_formulas: true", options.with(formulas)));
        }
        if (!syntax.trim() && (line.contains(" \"") || line.contains("\" "))) {
            CsvSyntax trimmed =
                    new CsvSyntax(syntax.delimiter(), syntax.quote(), syntax.escape(), true, syntax.unwrapFormulas());
            cures.add(base.and("spaces around cells are padding", "trim: true", options.with(trimmed)));
        }
        if (syntax.quote().filter(quote -> line.indexOf(quote) >= 0).isPresent()) {
            CsvSyntax unquoted = syntax.withMarks(Optional.empty(), syntax.escape());
            cures.add(base.and("quotes are data", "quote: \"\"", options.with(unquoted)));
        }
        if (line.indexOf('\'') != line.lastIndexOf('\'')) {
            CsvSyntax apostrophes = syntax.withMarks(Optional.of('\''), syntax.escape());
            cures.add(base.and("apostrophes enclose cells", "quote: \"'\"", options.with(apostrophes)));
        }
        return cures;
    }

    private List<Cure> comments(Cure base, long faultyLine, Optional<CsvDialect> dialect) throws IOException {
        Layout layout = base.options().layout();
        long headerLine = dialect.map(settled -> settled.header().firstLine()).orElse(faultyLine);
        for (String line : List.of(startOfLine(faultyLine), startOfLine(headerLine))) {
            for (String mark : List.of("#", "//", "--", "%")) {
                if (layout.comment().isEmpty() && line.startsWith(mark)) {
                    return List.of(base.and(
                            "lines that start with " + mark + " are comments",
                            "comment: \"" + mark + "\"",
                            base.options().with(layout.withComment(mark))));
                }
            }
        }
        return List.of();
    }

    /** The table may start at the first line that is as wide as the widest, or as most. */
    private List<Cure> otherStart(Cure base, Optional<CsvDialect> dialect) throws IOException {
        CsvOptions options = base.options();
        Layout layout = options.layout();
        long current = dialect.map(settled -> settled.header().firstLine()).orElse(0L);
        Set<Cure> cures = new LinkedHashSet<>();
        for (String delimiter : options.syntax().possibleDelimiters()) {
            List<Line> lines = linesFrom(options.with(options.syntax().withDelimiter(delimiter)));
            for (int start : starts(lines)) {
                Line first = lines.get(start);
                if (first.number() == current || layout.only().isPresent()) {
                    continue;
                }
                String type = first.text(0);
                if (start > 0
                        && type.matches("[A-Z0-9]{1,3}")
                        && type.equals(lines.get(start + 1).text(0))) {
                    cures.add(base.and(
                            "only the lines of type " + type + " are rows",
                            "only: \"" + type + "\"",
                            options.with(layout.withOnly(type))));
                } else if (start > 0
                        && lines.get(start - 1).number() == current
                        && layout.hasHeader()
                        && layout.names().isEmpty()
                        && first.isLike(lines.get(start + 1))) {
                    dialect.flatMap(settled ->
                                    named(base, settled.header(), first.cells().size()))
                            .ifPresent(cures::add);
                }
                int skip = Math.toIntExact(first.number() - 1);
                cures.add(base.and(
                        (layout.hasHeader() ? "the header" : "the first row") + " is line " + first.number(),
                        "skip: " + skip,
                        options.with(layout.withSkip(skip))));
            }
        }
        return List.copyOf(cures);
    }

    /** Lines that cannot be split are passed over, as a title may hold any quote. */
    private List<Line> linesFrom(CsvOptions options) throws IOException {
        Head head = CsvLines.head(file, options.with(options.layout().withSkip(0)), Long.MAX_VALUE);
        Optional<Long> fault = head.failure().flatMap(failure -> failure.error().line());
        Head below = fault.isEmpty()
                ? head
                : CsvLines.head(
                        file, options.with(options.layout().withSkip(Math.toIntExact(fault.get()))), Long.MAX_VALUE);
        boolean isTitle = head.entries().stream().allMatch(entry -> entry.line().filledWidth() == 1)
                && below.entries().size() > head.entries().size();
        return (isTitle ? below : head).entries().stream().map(Head.Entry::line).toList();
    }

    private static List<Integer> starts(List<Line> lines) {
        List<Integer> followed = IntStream.range(0, lines.size() - 1)
                .filter(i -> lines.get(i).filledWidth() > 1
                        && lines.get(i).cells().size()
                                == lines.get(i + 1).cells().size())
                .boxed()
                .toList();
        Map<Integer, Long> counts =
                lines.stream().collect(groupingBy(line -> line.cells().size(), counting()));
        Comparator<Integer> widest = Comparator.comparingInt(i -> lines.get(i).filledWidth());
        Comparator<Integer> commonest = Comparator.comparingLong(
                i -> counts.getOrDefault(lines.get(i).cells().size(), 0L));
        return Stream.of(widest, commonest)
                .flatMap(order -> followed.stream().max(order.thenComparing(Comparator.reverseOrder())).stream())
                // Below a line of the same width, it would be a row of a table that has a fault further up.
                .filter(i -> lines.subList(0, i).stream()
                        .noneMatch(above -> above.filledWidth() == lines.get(i).filledWidth()))
                .distinct()
                .toList();
    }

    private static Optional<Cure> named(Cure base, Header header, int width) {
        List<String> names = IntStream.range(0, width)
                .mapToObj(i -> i < header.names().size() ? header.names().get(i) : "column" + i)
                .toList();
        return Optional.of(base.and(
                        "the header lacks names or has too many",
                        "names: " + Json.MAPPER.valueToTree(names),
                        base.options().with(base.options().layout().withNames(names))))
                .filter(cure -> width <= MOST_NAMES_SHOWN);
    }

    private List<Cure> otherEnd(Cure base, long faultyLine, CsvDialect dialect) throws IOException {
        CsvOptions options = base.options();
        int width = dialect.header().names().size();
        Layout fromFault = options.layout().withSkip(Math.toIntExact(faultyLine - 1));
        List<Head.Entry> rest = CsvLines.head(file, dialect.options().with(fromFault), Long.MAX_VALUE)
                .entries();
        long fitting = rest.stream()
                .filter(entry ->
                        entry.line().cells().size() >= width && entry.line().filledWidth() <= width)
                .count();
        List<Cure> cures = new ArrayList<>();
        if (2 * fitting <= rest.size() && options.layout().footer().start().isEmpty()) {
            footer(base, faultyLine, dialect).ifPresent(cures::add);
        }
        if (!options.padShortRows()
                && !rest.isEmpty()
                && rest.get(0).line().cells().size() < width) {
            cures.add(base.and("rows may stop short", "short_rows: pad", options.withShortRowsPadded()));
        }
        return cures;
    }

    /** It starts at the fault, or a few lines higher if the table's only blank line is there. */
    private Optional<Cure> footer(Cure base, long faultyLine, CsvDialect dialect) throws IOException {
        long start = faultyLine;
        long count = 0;
        long rows = 0;
        long firstGap = 0;
        long sinceGap = 0;
        try (TextLines lines = new TextLines(file, dialect.options().layout(), Long.MAX_VALUE)) {
            while (count <= Footer.MAX_LINES && lines.nextRow()) {
                long number = lines.line();
                boolean filled = lines.skipLine(base.options().syntax().separators());
                if (number >= faultyLine) {
                    count += filled ? 1 : 0;
                } else if (filled && firstGap > 0) {
                    sinceGap++;
                } else if (filled && number > dialect.header().line().number()) {
                    rows++;
                } else if (!filled && rows > 0 && firstGap == 0) {
                    firstGap = number;
                }
            }
        }
        if (sinceGap > 0 && sinceGap <= MOST_FITTING_FOOTER_LINES) {
            start = firstGap;
            count += sinceGap;
        }
        Layout layout = base.options().layout();
        return count > Footer.MAX_LINES
                ? Optional.empty()
                : Optional.of(base.and(
                        "the table ends above line " + start,
                        "footer: " + count,
                        base.options().with(layout.withFooter(Footer.ofLines((int) count)))));
    }

    private String startOfLine(long number) throws IOException {
        Layout above = Layout.defaults("csv").withSkip(Math.toIntExact(Math.max(0, number - 1)));
        try (TextLines lines = new TextLines(file, above, Long.MAX_VALUE)) {
            return lines.nextRow() ? lines.takeLine(4096) : "";
        }
    }
}
