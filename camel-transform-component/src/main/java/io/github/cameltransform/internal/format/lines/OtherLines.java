package io.github.cameltransform.internal.format.lines;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The lines of a file that are no part of its table: the options that leave them out, and notes that say so. */
public final class OtherLines {
    private static final int MOST_SHOWN = 3;
    private static final int LONGEST_START = 40;
    /** More lines are another table, which will not be as long in the next file. */
    private static final int MOST_COUNTED = 10;
    /** What a line starts with, up to where it may differ in the next file. */
    private static final Pattern STEADY_START =
            Pattern.compile("\"?(?! )[^\\d,;|\\t\"\\r\\n]{3,}?(?:[,;|\\t\"]|(?=\\s*+(?:\\d|$)|  ))");

    /** Opens the lines as they are written, each as one cell, or a sheet's rows. */
    public interface Opener {
        Line.Reader open() throws IOException;
    }

    private final Excerpt above = new Excerpt();
    private final Excerpt below = new Excerpt();
    private final Excerpt comments = new Excerpt();
    private final Excerpt rules = new Excerpt();
    private final Excerpt headers = new Excerpt();
    private final Excerpt repeatedTitles = new Excerpt();
    private final Set<String> titles = new HashSet<>();
    private final FoundTable table;
    private final Opener lines;
    private final String member;
    private String lastComment = "";

    /** Some lines, of which the first few are kept. */
    private static final class Excerpt {
        private final List<Line> shown = new ArrayList<>();
        private String commonStart = "";
        private long count;
        private long last;

        void add(Line line) {
            String text = line.firstText();
            commonStart = count++ == 0
                    ? text
                    : text.substring(0, (int) IntStream.range(0, Math.min(text.length(), commonStart.length()))
                            .takeWhile(i -> text.charAt(i) == commonStart.charAt(i))
                            .count());
            last = line.number();
            if (shown.size() < MOST_SHOWN) {
                shown.add(line);
            }
        }

        void describe(String what, List<String> notes) {
            if (count > 0) {
                long first = shown.get(0).number();
                notes.add("Left out: " + Names.counted(count, "line") + " " + what
                        + (count == 1 ? " (line " + first : " (from line " + first + " to " + last) + "):");
                shown.forEach(line -> notes.add("  " + line.preview().strip()));
                if (count > MOST_SHOWN) {
                    notes.add("  …");
                }
            }
        }
    }

    /**
     * Sorts the lines, in a pass of its own.
     *
     * @param comment how the comments start, which were not among the lines in which the table was found
     * @param member the format's. Fixed-width text has its header skipped, and a sheet has no comments
     */
    public OtherLines(FoundTable table, Opener lines, Optional<String> comment, String member) throws IOException {
        this.table = table;
        this.member = member;
        boolean skipsHeader = member.equals("fixed");
        this.lines = lines;

        if (table.isAll() && comment.isEmpty()) {
            return;
        }
        String header = null;
        try (Line.Reader reader = lines.open()) {
            for (Line line = reader.next(); line != null; line = reader.next()) {
                String text = line.firstText();
                header = line.number() == table.firstLine() && table.rows().repeatedHeaders() > 0 ? text : header;
                if (line.filledWidth() == 0) {
                    continue;
                }
                if (comment.filter(text::startsWith).isPresent()) {
                    comments.add(line);
                    lastComment = line.number() == table.firstLine() - 1
                            ? text.substring(comment.get().length()).strip()
                            : lastComment;
                } else if (line.number() < table.firstLine()) {
                    above.add(line);
                    if (titles.size() < MOST_COUNTED && !isRule(text)) {
                        titles.add(withoutDigits(text));
                    }
                } else if (line.number() > table.lastLine()) {
                    below.add(line);
                } else if (text.equals(header) && line.number() > table.firstLine()) {
                    headers.add(line);
                } else if (line.number() > table.firstRow() && repeatsTitle(text)) {
                    repeatedTitles.add(line);
                } else if (isRule(text) && (line.number() > table.firstRow() || !skipsHeader)) {
                    rules.add(line);
                }
            }
        }
    }

    /** Whether the text is a line of dashes or the like. */
    public static boolean isRule(String text) {
        return Blocks.isRule(text);
    }

    /** The parts of the comment right above the table, as in "# year month mean". */
    public List<String> namesInComment() {
        return List.of(lastComment.split(lastComment.matches(".*[,;|\\t].*") ? " *[,;|\\t] *" : " +", -1));
    }

    /** Whether the line stands above the table too, but for its page number. */
    public boolean repeatsTitle(String text) {
        return table.rows().repeatedHeaders() > 0 && titles.contains(withoutDigits(text));
    }

    private static String withoutDigits(String text) {
        return text.replaceAll("[\\d\\s]+", "");
    }

    public long linesAbove() {
        return above.count;
    }

    /** Whether the lines that are left out as comments are copies of the header, which is then one of them. */
    public boolean leavesOutHeader(ObjectNode options) {
        return headers.count > 0
                && headers.commonStart.startsWith(options.path("comment").asText("\n"));
    }

    /** Adds {@code comment} and {@code footer}, unless they are there. */
    public void addTo(ObjectNode options, List<String> notes) throws IOException {
        above.describe("above the table", notes);
        comments.describe("of comment", notes);
        for (Excerpt inside : List.of(headers, rules, repeatedTitles)) {
            String what =
                    inside.equals(headers) ? "like the header" : inside.equals(rules) ? "of dashes" : "like the title";
            String start = shortened(
                    inside.commonStart,
                    !inside.equals(rules) ? LONGEST_START : inside.commonStart.indexOf(inside.commonStart.strip()) + 3);
            if (inside.count > 0
                    && !member.equals("xlsx")
                    && !options.has("comment")
                    && !start.isBlank()
                    && startingWith(start, table.firstLine() + 1, table.lastRow()) <= inside.count) {
                options.put("comment", start);
                inside.describe(what, notes);
            } else if (inside.count > 0 && inside.last > table.firstRow()) {
                notes.add("Read as rows, to be filtered out in a step: " + Names.counted(inside.count, "line") + " "
                        + what + ", such as line " + inside.last + ".");
            }
        }
        if (below.count > 0 && !options.has("footer")) {
            options.set("footer", footer(options.path("comment").asText("\n")));
            below.describe("below the table", notes);
            notes.add("To read the last lines as rows, run init with --set " + member + ".footer=0.");
        }
    }

    // Text is better than a count: a file that is cut short lacks it, and is refused.
    private JsonNode footer(String comment) throws IOException {
        Line first = below.shown.get(0);
        Matcher steady = STEADY_START.matcher(first.firstText());
        String start = shortened(steady.lookingAt() ? steady.group() : first.firstText(), LONGEST_START);
        // In the next file, a row might start with a short word.
        boolean isTelling = steady.lookingAt()
                && (!start.matches("\"?[\\p{L} ]{1,11}")
                        || table.rows().isTyped(table.rows().firstColumn()));
        if ((isTelling || below.count > MOST_COUNTED) && startingWith(start, 1, first.number() - 1) == 0) {
            return TextNode.valueOf(start);
        }
        return LongNode.valueOf(
                below.count - startingWith(comment, first.number(), comments.count > 0 ? 0 : Long.MAX_VALUE));
    }

    private long startingWith(String start, long from, long to) throws IOException {
        long count = 0;
        try (Line.Reader reader = lines.open()) {
            for (Line line = reader.next(); line != null && line.number() <= to; line = reader.next()) {
                count += line.number() >= from && line.firstText().startsWith(start) ? 1 : 0;
            }
        }
        return count;
    }

    private static String shortened(String text, int most) {
        return text.substring(0, text.offsetByCodePoints(0, Math.min(most, text.codePointCount(0, text.length()))));
    }

    /** The lines of a text file, each as one cell with its start. One of only spaces and separators has no cell. */
    public static Line.Reader of(TextFile file, Layout layout, String separators, int enough) throws IOException {
        TextLines text = new TextLines(file, layout, TextLines.lastLine(file, layout, separators));
        return new Line.Reader() {
            @Override
            public @Nullable Line next() throws IOException {
                if (!text.nextRow()) {
                    return null;
                }
                long number = text.line();
                String start = text.takeLine(enough);
                boolean holdsText = text.skipLine(separators)
                        || start.chars().anyMatch(c -> !Character.isWhitespace(c) && separators.indexOf(c) < 0);
                return new Line(number, holdsText ? List.of(new Cell(Cell.Kind.UNTYPED, start)) : List.of());
            }

            @Override
            public void close() throws IOException {
                text.close();
            }
        };
    }
}
