package io.github.cameltransform.internal.format.csv;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.format.lines.FoundTable;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.spi.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The way of splitting a file's first lines that makes the most of them a table. */
record SyntaxGuess(CsvSyntax syntax, FoundTable table, int badLines, String start) {
    private static final int SAMPLE = 128 << 10;
    private static final int MOST_UNUSUAL = 4;
    private static final String MARKS = "~^¦§\\x01\\x02\\x1C-\\x1F";
    private static final Pattern UNUSUAL = Pattern.compile("[|#@*;:!$%&<>=," + MARKS + "]{2,8}|[" + MARKS + "]");
    private static final Pattern ESCAPED_NULL = Pattern.compile("(?m)(^|[,;|\\t])\\\\N([,;|\\t]|$)");
    private static final Pattern OTHER_THAN_ESCAPES = Pattern.compile("\\\\[^\\\\Ntnr0\"',;|\\t\\r\\n]");
    private static final Pattern IN_APOSTROPHES = Pattern.compile("(?m)(^|[,;|\\t])'[^'\\r\\n]*'(?=[,;|\\t]|$)");

    /** @param usual the delimiter that the reader would choose, which wins a tie */
    static Optional<SyntaxGuess> of(TextFile file, CsvOptions options, ObjectNode stated, Optional<String> usual)
            throws IOException {
        String start = start(file);
        SyntaxGuess best = null;
        for (String delimiter : delimiters(options.syntax(), usual, start)) {
            for (CsvSyntax syntax : variants(options.syntax().withDelimiter(delimiter), stated, start)) {
                Optional<SyntaxGuess> guess = tried(file, options.with(syntax), stated, start);
                if (guess.isPresent()
                        && (stated.has("delimiter") || guess.get().isLikely(usual))
                        && (best == null || guess.get().beats(best))) {
                    best = guess.get();
                }
            }
        }
        return Optional.ofNullable(best);
    }

    String delimiter() {
        return syntax.delimiter().orElseThrow();
    }

    static String start(TextFile file) throws IOException {
        try (BufferedReader text = file.open()) {
            CharBuffer start = CharBuffer.allocate(SAMPLE);
            return text.read(start) < 0 ? "" : start.flip().toString();
        }
    }

    private static List<String> delimiters(CsvSyntax stated, Optional<String> usual, String start) {
        if (stated.delimiter().isPresent()) {
            return stated.possibleDelimiters();
        }
        Stream<String> unusual = UNUSUAL
                .matcher(start)
                .results()
                .map(MatchResult::group)
                .filter(run -> !run.matches(",+"))
                .collect(Collectors.groupingBy(run -> run, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_UNUSUAL)
                .map(Map.Entry::getKey);
        return Stream.of(usual.stream(), CsvSyntax.USUAL_DELIMITERS.stream(), unusual, Stream.of(CsvSyntax.WHITESPACE))
                .flatMap(delimiters -> delimiters)
                .distinct()
                .toList();
    }

    /** The first wins a tie. */
    private static List<CsvSyntax> variants(CsvSyntax stated, ObjectNode options, String start) {
        boolean inApostrophes = !options.has("quote")
                && start.indexOf('"') < 0
                && IN_APOSTROPHES.matcher(start).results().count()
                        >= Math.max(2, start.lines().count() - 1);
        CsvSyntax syntax = new CsvSyntax(
                stated.delimiter(),
                inApostrophes ? Optional.of('\'') : stated.quote(),
                stated.escape(),
                stated.trim(),
                stated.unwrapFormulas() || !options.has("unwrap_formulas"));
        List<CsvSyntax> variants = new ArrayList<>(List.of(syntax));
        if (!options.has("escape")
                && start.indexOf('\\') >= 0
                && !OTHER_THAN_ESCAPES.matcher(start.replace("\\\\", "")).find()) {
            variants.add(
                    ESCAPED_NULL.matcher(start).find() ? 0 : 1, syntax.withMarks(syntax.quote(), Optional.of('\\')));
        }
        if (!options.has("trim") && (start.contains(" \"") || start.contains("\" "))) {
            variants.add(
                    new CsvSyntax(syntax.delimiter(), syntax.quote(), syntax.escape(), true, syntax.unwrapFormulas()));
        }
        // Between commas or semicolons, a stray quote is more likely a fault than text.
        if (!options.has("quote")
                && start.indexOf('"') >= 0
                && !syntax.delimiterCharacters().matches("[,;]")) {
            variants.add(syntax.withMarks(Optional.empty(), syntax.escape()));
        }
        return variants;
    }

    private static Optional<SyntaxGuess> tried(TextFile file, CsvOptions options, ObjectNode stated, String start)
            throws IOException {
        for (Layout layout :
                List.of(options.layout().withComment(options.layout().comment().orElse("#")), options.layout())) {
            try (LenientLines lines = new LenientLines(file, options.with(layout), SAMPLE, line -> {})) {
                Optional<FoundTable> table = FoundTable.among(lines, true, stated);
                if (table.isPresent() || lines.gaveUp()) {
                    return table.filter(any -> !lines.gaveUp())
                            .map(found -> new SyntaxGuess(
                                    options.syntax(), found, lines.badLines().size(), start));
                }
            }
        }
        return Optional.empty();
    }

    /** In a file of one column, some values may hold any of these characters. */
    private boolean isLikely(Optional<String> usual) {
        boolean isMost = 2 * table.regularLines() > table.linesOfFile();
        if (usual.filter(delimiter()::equals).isPresent()) {
            return true;
        } else if (delimiter().equals(CsvSyntax.WHITESPACE)) {
            return isMost
                    && table.isUniform()
                    && table.lines() > 2
                    && table.hasNumbers()
                    && (table.hasEvidentHeader()
                            ? 2 * table.typedColumns() >= table.width() - 1
                            : table.isAll() && table.typedColumns() > 2);
        }
        return table.hasEvidentHeader()
                ? table.lines() > 2 || isMost
                : isMost && table.lines() > 1 && (table.isAll() || table.width() > 2);
    }

    private boolean beats(SyntaxGuess other) {
        if (delimiter().equals(other.delimiter())) {
            return table.regularLines() > other.table.regularLines();
        } else if (delimiter().contains(other.delimiter())) {
            // Each of the shorter delimiters must be part of a longer one.
            int parts = delimiter().split(Pattern.quote(other.delimiter()), -1).length - 1;
            return score() >= other.score() && (table.width() - 1) * parts >= other.table.width() - 1;
        }
        boolean isSound = other.table.isAll()
                && other.table.isUniform()
                && other.badLines == 0
                && !other.table.header().isEmpty();
        return !isSound && score() > other.score();
    }

    private long score() {
        return table.regularLines() * (table.hasEvidentHeader() ? 3 : 2);
    }
}
