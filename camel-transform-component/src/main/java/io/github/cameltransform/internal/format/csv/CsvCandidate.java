package io.github.cameltransform.internal.format.csv;

import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.lines.Header;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A CSV file's first lines as they look under one delimiter. */
record CsvCandidate(String delimiter, Head head, Header header) {
    private static final Pattern COMMA_THAT_COULD_SEPARATE = Pattern.compile("(?<!\\d),(?! )|,(?![ \\d])");

    int width() {
        return header.names().size();
    }

    long headerLine() {
        return header.line().number();
    }

    /** The share of the rows that fit the header. */
    double agreement() {
        int total = rows().size() + (head.failure().isPresent() ? 1 : 0);
        return total == 0 ? 1 : (double) rows().stream().filter(this::fits).count() / total;
    }

    /** Whether this is a table, sound or not. Under a delimiter that only a few values hold, their lines look like one below titles. */
    boolean isTable() {
        List<Line> rows = rows();
        // A file that was cut may end in the first cell of its second row.
        boolean cut = rows.size() == 2 && fits(rows.get(0));
        return header.line().cells().size() > 1
                && (header.titles().isEmpty() || rows.isEmpty() || cut || 2 * splitRows() > rows.size());
    }

    /** Too few rows are split for a table, yet the fault is more likely theirs than the header's. */
    boolean isTableOfCutRows() {
        return !isTable() && (splitRows() > 0 || width() > 2) && 2 * splitRows() + 1 >= rows().size();
    }

    boolean hasColumns(List<String> columns) {
        return Names.keys(header.names()).containsAll(Names.keys(columns));
    }

    boolean hasRowAt(long number) {
        return rows().stream().anyMatch(row -> row.number() == number && fits(row));
    }

    /** Whether that line has the text in a cell without quotes around it. */
    boolean hasUnquoted(String text, long number) {
        return head.entries().stream()
                .map(Head.Entry::line)
                .filter(line -> line.number() == number)
                .flatMap(line -> line.cells().stream())
                .anyMatch(cell -> cell != null
                        && cell.kind() == Cell.Kind.UNTYPED
                        && cell.text().contains(text));
    }

    boolean needsBareTitles() {
        return head.endsInBareLine(header.titles().size());
    }

    /** Whether every comma left in a cell is a decimal mark or is followed by a space. */
    boolean hasCommasOnlyAsPunctuation() {
        return head.entries().stream()
                .flatMap(entry -> entry.line().cells().stream())
                .noneMatch(cell -> cell != null
                        && COMMA_THAT_COULD_SEPARATE.matcher(cell.text()).find());
    }

    CsvCandidate withoutTitles(Layout layout, SourceErrors errors) {
        return header.titles().isEmpty()
                ? this
                : new CsvCandidate(delimiter, head, layout.withSkip(0).header(head, errors));
    }

    /** How many of the lines, the header among them, have a cell for each name and no more. */
    long fittingLines() {
        return head.entries().stream().filter(entry -> fits(entry.line())).count();
    }

    Optional<String> paddingWarning() {
        boolean padded = !rows().isEmpty() && isPadded(header.line()) && isPadded(rows().get(rows().size() - 1));
        return Optional.of(
                        "a space follows each separator, and is read as part of the value. If it is not, trim it in a step")
                .filter(warning -> padded);
    }

    private static boolean isPadded(Line line) {
        return line.filledWidth() > 1
                && line.cells().stream()
                        .skip(1)
                        .allMatch(cell -> cell == null
                                || cell.text().isEmpty()
                                || cell.text().startsWith(" "));
    }

    private List<Line> rows() {
        return head.entries().stream()
                .map(Head.Entry::line)
                .filter(line -> line.number() > headerLine())
                .toList();
    }

    private long splitRows() {
        return rows().stream().filter(row -> row.cells().size() > 1).count();
    }

    private boolean fits(Line line) {
        return line.cells().size() >= width() && line.filledWidth() <= width();
    }
}
