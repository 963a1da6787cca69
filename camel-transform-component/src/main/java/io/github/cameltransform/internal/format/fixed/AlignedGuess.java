package io.github.cameltransform.internal.format.fixed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.cameltransform.internal.format.fixed.Spans.Span;
import io.github.cameltransform.internal.format.lines.FoundTable;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.LayoutGuess;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.lines.OtherLines;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns of text that spaces align, for {@code init}. Rough columns from the first lines show where the table is,
 * and then all of its rows give the exact ones.
 */
public final class AlignedGuess {
    private static final int SAMPLE_LINES = 500;
    private static final int LONGEST_LINE = 4096;
    /** So that a longer value in another file is not cut. */
    private static final int ROOM_AT_THE_END = 20;

    private static final Pattern WIDE_GAP = Pattern.compile("\\S  +\\S");

    /** The table that a delimiter gives. */
    public record Rival(FoundTable table, boolean isSplitAtSpaces) {}

    private final TextFile file;
    private final ObjectNode options;
    private final Layout layout;
    private List<Span> rough = List.of();
    private boolean hasWideGaps;
    private boolean hasLongLine;

    private AlignedGuess(TextFile file, ObjectNode options, Layout layout) {
        this.file = file;
        this.options = options;
        this.layout = layout;
    }

    /** Nothing, if the text is not aligned or the rival is the better reading. */
    public static Optional<Guess> of(TextFile file, Optional<Rival> rival) throws IOException {
        return new AlignedGuess(file, Json.object(), Layout.defaults("fixed")).find(rival, false);
    }

    /** For a file that is stated to be fixed-width. */
    static Optional<Guess> of(TextFile file, ObjectNode stated, Layout layout) throws IOException {
        return new AlignedGuess(file, stated.deepCopy(), layout).find(Optional.empty(), true);
    }

    private Optional<Guess> find(Optional<Rival> rival, boolean isStated) throws IOException {
        if (!findRoughColumns()) {
            return Optional.empty();
        }
        if (!isStated && table(SAMPLE_LINES).filter(this::isLikely).isEmpty()) {
            return Optional.empty();
        }
        Optional<FoundTable> found = table(Long.MAX_VALUE);
        if (found.isEmpty() || hasLongLine) {
            return Optional.empty();
        }
        FoundTable table = found.get();
        List<String> notes = new ArrayList<>();
        OtherLines others = new OtherLines(
                table,
                () -> OtherLines.of(file, layout, "", LONGEST_LINE),
                Optional.ofNullable(options.get("comment")).map(JsonNode::asText),
                "fixed");
        Map<String, Span> columns = columns(table, others, notes);
        if (columns.size() < 2
                || rival.filter(other -> isBetter(other, table, columns.size())).isPresent()) {
            return Optional.empty();
        }
        ObjectNode positions = options.putObject("columns");
        columns.forEach((name, span) -> positions.put(name, (span.start() + 1) + "-" + span.end()));
        others.addTo(options, notes);
        if (!table.header().isEmpty() || !options.has("comment") || table.linesOfFile() > table.lines()) {
            options.put("skip", table.firstRow() - 1);
        }
        notes.add(
                0,
                "The columns are where spaces run through every row"
                        + (table.header().isEmpty() ? "." : ", and line " + table.firstLine() + " names them."));
        return Optional.of(new Guess(Json.object().put("format", "fixed").set("fixed", options), notes));
    }

    private boolean findRoughColumns() throws IOException {
        List<String> sample = new ArrayList<>();
        try (Line.Reader lines = OtherLines.of(file, layout, "", LONGEST_LINE)) {
            for (Line line = lines.next(); line != null && sample.size() < SAMPLE_LINES; line = lines.next()) {
                String text = line.text(0);
                if (text.length() >= LONGEST_LINE) {
                    return false;
                } else if (text.matches("#([ #].*)?") && sample.isEmpty() && !options.has("only")) {
                    options.putIfAbsent("comment", TextNode.valueOf("#"));
                } else if (text.strip().contains(" ") && isWanted(text)) {
                    sample.add(text);
                }
            }
        }
        List<String> gapped = sample.stream().filter(WIDE_GAP.asPredicate()).toList();
        hasWideGaps = 3 * gapped.size() > sample.size();
        List<String> rows = hasWideGaps ? gapped : sample;
        Spans spans = new Spans();
        rows.forEach(row -> spans.add(row.codePoints().toArray()));
        rough = spans.above(rows.size() / 4);
        return rough.size() > 1 && rows.stream().noneMatch(row -> row.contains("\t"));
    }

    private boolean isWanted(String text) {
        return text.startsWith(layout.only().orElse(""))
                && !text.startsWith(options.path("comment").asText("\n"));
    }

    private Optional<FoundTable> table(long mostLines) throws IOException {
        try (Line.Reader lines = OtherLines.of(file, layout, "", LONGEST_LINE)) {
            return FoundTable.among(
                    new Line.Reader() {
                        private long left = mostLines;

                        @Override
                        public @Nullable Line next() throws IOException {
                            Line line = left-- > 0 ? lines.next() : null;
                            while (line != null && !line.cells().isEmpty() && !isWanted(line.text(0))) {
                                line = lines.next();
                            }
                            hasLongLine |= line != null && line.text(0).length() >= LONGEST_LINE;
                            return line == null || hasLongLine ? null : new Line(line.number(), cells(line.text(0)));
                        }

                        @Override
                        public void close() {}
                    },
                    false,
                    options.deepCopy().without("skip"));
        }
    }

    /** Each word goes to the nearest rough column, unless the line is prose. */
    private List<@Nullable Cell> cells(String text) {
        int[] line = text.codePoints().toArray();
        List<@Nullable Cell> cells = new ArrayList<>();
        if (isProse(text, line)) {
            cells.add(new Cell(Cell.Kind.UNTYPED, text.strip()));
            return cells;
        }
        int start = 0;
        for (int i = 0; i < rough.size(); i++) {
            int end = i + 1 < rough.size()
                    ? cut(line, rough.get(i).end(), rough.get(i + 1).start())
                    : line.length;
            cells.add(new Cell(Cell.Kind.UNTYPED, new Span(start, Math.max(start, end)).of(line)));
            start = Math.max(start, end);
        }
        return cells;
    }

    /** The first two spaces between two columns, or else the first space, or else the end of the word that lies across. */
    private static int cut(int[] line, int from, int to) {
        IntPredicate isSpace = i -> i >= line.length || line[i] == ' ';
        return IntStream.range(from - 1, to)
                .filter(i -> isSpace.test(i) && isSpace.test(i + 1))
                .findFirst()
                .orElseGet(() -> IntStream.iterate(from, i -> i + 1)
                        .filter(isSpace)
                        .findFirst()
                        .orElseThrow());
    }

    private boolean isProse(String text, int[] line) {
        int reached = 0;
        int crossed = 0;
        for (int i = 1; i < rough.size() && rough.get(i).start() < line.length; i++) {
            reached++;
            crossed += IntStream.range(rough.get(i - 1).end(), rough.get(i).start())
                            .allMatch(position -> line[position] != ' ')
                    ? 1
                    : 0;
        }
        boolean fallsShort = reached < rough.size() - 1;
        return hasWideGaps
                ? (crossed > 0 || fallsShort || text.strip().split(" ", -1).length > 2 * rough.size())
                        && !WIDE_GAP.matcher(text).find()
                : 2 * crossed > reached;
    }

    // Names and dates with times have spaces too, which may well be in line.
    private boolean isLikely(FoundTable table) {
        boolean isMost = 2 * table.regularLines() > table.linesOfFile();
        return hasWideGaps
                ? table.regularLines() > 1
                        && (table.hasEvidentHeader() || (isMost && (table.isAll() || table.regularLines() > 3)))
                : table.regularLines() > 2
                        && table.width() > 2
                        && table.typedColumns() > 1
                        && (table.hasEvidentHeader() || table.isAll());
    }

    private boolean isBetter(Rival rival, FoundTable table, int columns) {
        FoundTable other = rival.table();
        if (rival.isSplitAtSpaces()) {
            return !hasWideGaps
                    || (other.width() > columns
                            && (other.hasEvidentHeader()
                                    ? other.header().get(0).filledWidth() == other.width()
                                    : table.header().isEmpty()));
        }
        // The commas of 1,200.50 split a line too, but they leave the spaces inside the cells.
        return !hasWideGaps || (other.isAll() && other.isUniform() && other.width() >= columns);
    }

    private Map<String, Span> columns(FoundTable table, OtherLines others, List<String> notes) throws IOException {
        List<String> namesInComment = others.namesInComment();
        Spans rows = new Spans();
        Spans header = new Spans();
        Spans both = new Spans();
        List<int[]> names = new ArrayList<>();
        Spans underline = new Spans();
        long misfits = 0;
        String misfit = "";
        try (Line.Reader lines = OtherLines.of(file, layout, "", LONGEST_LINE)) {
            for (Line next = lines.next(); next != null && next.number() <= table.lastRow(); next = lines.next()) {
                String text = next.text(0);
                int[] line = text.codePoints().toArray();
                if (next.number() == table.firstRow() - 1 && OtherLines.isRule(text)) {
                    underline.add(line);
                }
                if (next.number() < table.firstLine()
                        || text.isEmpty()
                        || !isWanted(text)
                        || OtherLines.isRule(text)
                        || others.repeatsTitle(text)) {
                    continue;
                } else if (next.number() < table.firstRow()) {
                    names.add(line);
                    header.add(line);
                } else if (!names.isEmpty() && Arrays.equals(line, names.get(0))) {
                    continue;
                } else if (isProse(text, line)) {
                    misfit = misfits++ == 0 ? "line " + next.number() + ": " + next.preview() : misfit;
                    continue;
                } else {
                    rows.add(line);
                }
                both.add(line);
            }
        }
        if (misfits > 0) {
            notes.add("Read as rows, though not in columns: " + Names.counted(misfits, "line") + ", such as " + misfit);
        }
        List<Span> spans = joined(both.above(0), rows, header, !names.isEmpty());
        List<String> distinct = LayoutGuess.distinct(
                names.isEmpty() && namesInComment.size() == spans.size()
                        ? namesInComment
                        : spans.stream()
                                .map(span -> names.stream()
                                        .map(span::of)
                                        .collect(Collectors.joining(" "))
                                        .strip()
                                        .replaceAll(" +", " "))
                                .toList(),
                spans.size());
        Map<String, Span> columns = new LinkedHashMap<>();
        int start = 0;
        for (int i = 0; i < spans.size(); i++) {
            int end = i + 1 == spans.size()
                    ? spans.get(i).end() + ROOM_AT_THE_END
                    : border(spans.get(i), spans.get(i + 1), rows, underline);
            columns.put(distinct.get(i), new Span(start, end));
            start = end;
        }
        return columns;
    }

    /** Where the left column ends, so that longer values in another file stay in their own column. */
    private static int border(Span left, Span right, Spans rows, Spans underline) {
        int[] breaks = IntStream.range(left.end(), right.start())
                .filter(i -> underline.at(i) == 0)
                .toArray();
        if (breaks.length == 1) {
            return breaks[0];
        } else if (!growsRight(left, rows)) {
            return left.end();
        }
        return growsRight(right, rows) ? right.start() - 1 : (left.end() + right.start()) / 2;
    }

    // Text grows to the right, and numbers to the left.
    private static boolean growsRight(Span span, Spans rows) {
        return rows.hasLetters(span) || rows.at(span.start()) > rows.at(span.end() - 1);
    }

    /** Joins the spans that are parts of one column: the words of a name, or a name and the values beside it. */
    private static List<Span> joined(List<Span> spans, Spans rows, Spans header, boolean hasHeader) {
        List<Span> columns = new ArrayList<>();
        for (Span right : spans) {
            Span left = columns.isEmpty() ? null : columns.get(columns.size() - 1);
            if (left != null && (hasHeader ? shareName(left, right, rows, header) : areWords(left, right, rows))) {
                columns.set(columns.size() - 1, left.to(right));
            } else {
                columns.add(right);
            }
        }
        return columns;
    }

    private static boolean shareName(Span left, Span right, Spans rows, Spans header) {
        boolean isClose = right.start() - left.end() == 1;
        boolean oneIsUnnamed = header.most(left) == 0 || header.most(right) == 0;
        boolean oneIsEmpty = rows.most(left) == 0 || rows.most(right) == 0;
        boolean wordsFollow = header.at(left.end() - 1) > 0 && header.at(right.start()) > 0;
        return (oneIsUnnamed && oneIsEmpty) || (isClose && (header.most(right) == 0 || (oneIsEmpty && wordsFollow)));
    }

    private static boolean areWords(Span left, Span right, Spans rows) {
        return right.start() - left.end() == 1
                && rows.hasLetters(left)
                && rows.most(right) < rows.most(left)
                && rows.at(right.start()) <= rows.at(left.end() - 1)
                && rows.at(left.end() - 1) < rows.most(left);
    }
}
