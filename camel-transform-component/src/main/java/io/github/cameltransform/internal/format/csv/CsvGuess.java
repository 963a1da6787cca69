package io.github.cameltransform.internal.format.csv;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.fixed.AlignedGuess;
import io.github.cameltransform.internal.format.lines.FoundTable;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.LayoutGuess;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.lines.OtherLines;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the dialect and the layout of a text file for {@code init}. For a plain file it finds nothing to add. */
final class CsvGuess {
    private static final List<String> COMMENT_MARKS = List.of("#", "//", "%");
    private static final int START_OF_A_LINE = 200;
    private static final int SHORTEST_FIXED_RECORD = 12;
    /** Enough options would make a table of an error page. */
    private static final Pattern MARKUP = Pattern.compile("(?i)\\s*+<(!doctype|html|\\?xml)\\b");

    private final TextFile file;
    private final ObjectNode options;
    private final List<String> notes = new ArrayList<>();

    /** What one pass over all lines shows besides the table. */
    private static final class Census implements Consumer<Line> {
        private final RecordTypes types = new RecordTypes();
        private final Set<String> marks = new HashSet<>();
        /** Of the lines that start with a comment's mark and no space, as #12 or #ff0000 do. */
        private final Set<Integer> cellsOfMarkedRows = new HashSet<>();

        private long lines;
        private long paddedLines;
        private boolean formulas;

        @Override
        public void accept(Line line) {
            types.accept(line);
            boolean padded = false;
            for (Cell cell : line.cells()) {
                String text = cell == null ? "" : cell.text();
                formulas |= text.startsWith("=\"");
                padded = padded
                        || (cell != null
                                && cell.kind() == Cell.Kind.UNTYPED
                                && (text.startsWith(" ") || text.endsWith(" "))
                                && text.chars().anyMatch(Character::isLetter));
            }
            lines += line.filledWidth() > 1 && !OtherLines.isRule(line.text(1)) ? 1 : 0;
            paddedLines += padded ? 1 : 0;
            String first = line.text(0);
            for (String mark : COMMENT_MARKS) {
                if (first.startsWith(mark)
                        && requireNonNull(line.cells().get(0)).kind() == Cell.Kind.UNTYPED) {
                    marks.add(mark);
                    if ((line.filledWidth() > 1 || !first.equals(mark))
                            && !first.startsWith(mark + " ")
                            && !first.startsWith(mark + mark)) {
                        cellsOfMarkedRows.add(line.cells().size());
                    }
                }
            }
        }
    }

    private CsvGuess(TextFile file, ObjectNode options) {
        this.file = file;
        this.options = options;
    }

    static Guess of(SourceFile source, ObjectNode members, Optional<String> preferred) throws IOException {
        if (MARKUP.matcher(SyntaxGuess.start(source.text())).lookingAt()) {
            return Guess.nothing();
        }
        ObjectNode stated = members.deepCopy().withObjectProperty("csv");
        CsvOptions options = CsvOptions.in(source.options());
        Optional<CsvDialect> usual = usualDialect(source, options, preferred)
                .filter(dialect -> dialect.header().names().size() > 1);
        Optional<SyntaxGuess> syntax = SyntaxGuess.of(source.text(), options, stated, usual.map(CsvDialect::delimiter));
        if (!members.has("format")
                && stated.deepCopy().without("encoding").isEmpty()
                && syntax.map(CsvGuess::mayBeAligned).orElse(true)) {
            Optional<Guess> aligned = AlignedGuess.of(source.text(), syntax.map(CsvGuess::rival));
            if (aligned.isPresent()) {
                return aligned.get();
            }
        }
        if (syntax.filter(CsvGuess::splitsDecimals).isPresent() && stated.isEmpty()) {
            return Guess.of(
                    "csv",
                    stated.put("delimiter", ";"),
                    List.of("Below one name, the commas are taken to start decimals."));
        } else if (syntax.isEmpty()) {
            return usual.isEmpty() && !members.has("format") && mayBeFixedWidth(source.text())
                    ? Guess.of(
                            "csv",
                            Json.object(),
                            List.of(
                                    "No delimiter was found, and most lines are equally long. If the file is fixed-width,"
                                            + " run init with each column's place, as in --set fixed.columns.id=1-6."))
                    : Guess.nothing();
        }
        CsvGuess guess = new CsvGuess(source.text(), stated);
        Optional<CsvDialect> same =
                usual.filter(dialect -> dialect.delimiter().equals(syntax.get().delimiter()));
        return guess.find(
                        options,
                        syntax.get().syntax(),
                        same.map(dialect -> dialect.header().firstLine()).orElse(0L),
                        usual.isEmpty())
                ? Guess.of("csv", guess.options, guess.notes)
                : Guess.nothing();
    }

    private static boolean splitsDecimals(SyntaxGuess guess) {
        FoundTable table = guess.table();
        return guess.delimiter().equals(",")
                && table.header().isEmpty()
                && table.firstLine() == 2
                && table.width() == 2
                && table.linesOfFile() == table.lines() + 1
                && guess.start().lines().limit(table.lines()).skip(1).allMatch(line -> line.matches("-?\\d+(,\\d+)?"));
    }

    private static boolean mayBeFixedWidth(TextFile file) throws IOException {
        Map<Integer, Long> byLength =
                SyntaxGuess.start(file).lines().collect(Collectors.groupingBy(String::length, Collectors.counting()));
        long lines = byLength.values().stream().mapToLong(Long::longValue).sum();
        return byLength.entrySet().stream()
                .anyMatch(alike -> alike.getKey() >= SHORTEST_FIXED_RECORD
                        && alike.getValue() > 1
                        && 2 * alike.getValue() > lines);
    }

    private static boolean mayBeAligned(SyntaxGuess guess) {
        FoundTable table = guess.table();
        return guess.delimiter().equals(CsvSyntax.WHITESPACE)
                || (guess.delimiter().equals(",")
                        && !(table.hasEvidentHeader() && table.isUniform())
                        && !(table.isAll() && table.isUniform() && table.typedColumns() > 1));
    }

    private static AlignedGuess.Rival rival(SyntaxGuess guess) {
        return new AlignedGuess.Rival(guess.table(), guess.delimiter().equals(CsvSyntax.WHITESPACE));
    }

    private static Optional<CsvDialect> usualDialect(SourceFile source, CsvOptions options, Optional<String> preferred)
            throws IOException {
        try {
            return Optional.of(CsvDialect.settle(source, options, preferred));
        } catch (TransformException e) {
            source.workspace().checkpoint();
            return Optional.empty();
        }
    }

    /** False, if the file is better left to the reader, which says what is wrong with it. */
    private boolean find(CsvOptions stated, CsvSyntax guessed, long usualStart, boolean isRefused) throws IOException {
        CsvSyntax syntax = new CsvSyntax(
                guessed.delimiter(),
                guessed.quote(),
                guessed.escape(),
                guessed.trim(),
                stated.syntax().unwrapFormulas());
        CsvOptions reading = stated.with(syntax);
        Census census = new Census();
        Optional<FoundTable> found = table(reading, census);
        if (census.formulas && !options.has("unwrap_formulas")) {
            options.put("unwrap_formulas", true);
            reading = stated.with(guessed);
            found = table(reading, line -> {});
        }
        if (found.isEmpty()) {
            return false;
        }
        int statedOptions = options.size();
        addSyntax(stated.syntax(), syntax, 2 * census.paddedLines > census.lines);
        String delimiter = syntax.delimiter().orElseThrow();
        boolean isLaidOut = Stream.of("skip", "header", "header_rows", "footer").anyMatch(options::has);
        if (options.has("only")) {
            notes.add("Left out: every line that does not start with "
                    + options.path("only").asText() + ".");
        } else if (isLaidOut || !census.types.addTo(options, notes, delimiter)) {
            addLayout(reading, found.get(), census, options.size() == statedOptions ? usualStart : 0);
        }
        // Where the reader cannot tell two delimiters apart, neither can this.
        boolean onlyStartsAtTop = isRefused
                && options.size() == statedOptions + 1
                && options.path("skip").asInt(-1) == 0;
        if ((options.size() > statedOptions && !onlyStartsAtTop) || !CsvSyntax.USUAL_DELIMITERS.contains(delimiter)) {
            options.put("delimiter", delimiter);
        }
        return true;
    }

    private void addSyntax(CsvSyntax stated, CsvSyntax found, boolean isPadded) {
        if (!found.quote().equals(stated.quote())) {
            options.put("quote", found.quote().map(String::valueOf).orElse(""));
        }
        found.escape().ifPresent(escape -> options.put("escape", String.valueOf(escape)));
        if ((found.trim() || isPadded) && !options.has("trim")) {
            options.put("trim", true);
        }
    }

    private void addLayout(CsvOptions reading, FoundTable found, Census census, long usualStart) throws IOException {
        FoundTable table = found;
        Optional<String> mark = COMMENT_MARKS.stream()
                .filter(census.marks::contains)
                .findFirst()
                .filter(any -> !options.has("comment"));
        if (mark.isPresent()) {
            Optional<FoundTable> without = table(reading.with(reading.layout().withComment(mark.get())), line -> {});
            boolean isSplitAtSpaces = reading.syntax().possibleDelimiters().contains(CsvSyntax.WHITESPACE);
            if (without.isPresent()
                    && ((isSplitAtSpaces && without.get().hasNumbers())
                            || hasComments(found, without.get(), census, usualStart))) {
                options.put("comment", mark.get());
                table = without.get();
            }
        }
        Layout unskipped = Layout.defaults("csv")
                .withSkip(reading.layout().skip().orElse(0))
                .withFooter(reading.layout().footer());
        OtherLines others = new OtherLines(
                table,
                () -> OtherLines.of(file, unskipped, reading.syntax().separators(), START_OF_A_LINE),
                Optional.ofNullable(options.get("comment")).map(JsonNode::asText),
                "csv");
        int columns = LayoutGuess.addTo(options, notes, table, others, usualStart, "csv");
        long shortRows = LayoutGuess.shortRows(table, columns);
        if (shortRows > 0 && !options.has("short_rows") && !(table.endsWithShortRow(columns) && isCut())) {
            options.put("short_rows", "pad");
            notes.add("Cells are missing in " + Names.counted(shortRows, "row") + ", and are taken to be the last ones."
                    + (table.endsWithShortRow(columns)
                            ? " The last row is among them: check that the file is whole."
                            : ""));
        }
    }

    private static boolean hasComments(FoundTable with, FoundTable without, Census census, long usualStart) {
        boolean areTitles = with.firstLine() == usualStart
                && with.firstLine() == without.firstLine()
                && with.lines() == without.lines()
                && without.lastLine() == Long.MAX_VALUE
                && with.lastLine() == Long.MAX_VALUE;
        boolean holdHeader = with.firstLine() < without.firstLine()
                && with.firstRow() == without.firstLine()
                && !without.hasEvidentHeader();
        return !areTitles && !holdHeader && census.cellsOfMarkedRows.stream().noneMatch(without::hasRowsOf);
    }

    private Optional<FoundTable> table(CsvOptions reading, Consumer<Line> observer) throws IOException {
        try (LenientLines lines = new LenientLines(file, reading, Long.MAX_VALUE, observer)) {
            return FoundTable.among(lines, true, options)
                    .filter(table -> !lines.gaveUp()
                            && (table.hasEvidentHeader() || !lines.badLines().contains(table.firstLine() - 1)));
        }
    }

    /** Whether the last line lacks its end. In UTF-16 that has a NUL beside it. */
    private boolean isCut() throws IOException {
        try (InputStream bytes = file.bytes().open()) {
            bytes.skipNBytes(Math.max(0, file.bytes().size() - 2));
            return !new String(bytes.readAllBytes(), StandardCharsets.ISO_8859_1).matches("(?s).?[\\r\\n\\x1A]\\x00?");
        }
    }
}
