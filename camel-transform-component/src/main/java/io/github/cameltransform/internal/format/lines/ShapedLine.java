package io.github.cameltransform.internal.format.lines;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A line with the shape of each cell.
 * @param lastLine the last above the next one, as a quoted cell may span several
 *
 * @param shapes up to the last cell that is filled
 * @param cells how many it has, empty ones too; 0 in a sheet, whose rows have no end
 * @param filled how many hold anything
 * @param afterBlank whether a blank line stands above it
 * @param afterRule whether a line of dashes does
 */
record ShapedLine(
        Line line,
        long lastLine,
        List<CellShape> shapes,
        int cells,
        int filled,
        boolean afterBlank,
        boolean afterRule) {
    private static final int LONGEST_CELL = 1000;
    private static final Pattern TOTAL = Pattern.compile(
            "(?iu)[* ]*+((grand |sub)?totals?|sum|summe|gesamt(summe)?|insgesamt|totaal|totale|total général)[:* ]*+");
    private static final Pattern NOTE = Pattern.compile(
            "(?ius)([*=#©_]|--|\\(?\\d+ (rows?|records?)\\b|\\[?\\d[)\\]] |(grand total|totals?|summe|end|ende|eof|trailer|trl|t$|footer|(row|record) ?count|rows|records|number of|sources?|quelle|notes?|"
                    + "footnotes?|stand|copyright|generated|exported|created|printed|page|(closing|opening|ending) balance|(end|anfangs)?saldo|kontostand)\\b).*");

    private static final Pattern PLAIN_NOTE = Pattern.compile(
            "(?ius)(©|\\*\\*\\*|(end of (file|report|data|export|statement)|(generated|exported|printed) (on|at|by)|(closing|ending) balance|endsaldo|kontostand)\\b|"
                    + "(totals?|sources?|quelle|notes?|footnotes?|stand) ?:).*");

    static ShapedLine of(Line line, long lastLine, boolean hasEnd, boolean afterBlank, boolean afterRule) {
        List<CellShape> shapes = new ArrayList<>(line.cells().size());
        int filled = 0;
        int width = 0;
        boolean isLong = false;
        for (int i = 0; i < line.cells().size(); i++) {
            shapes.add(CellShape.of(line.text(i)));
            isLong |= line.text(i).length() > LONGEST_CELL;
            if (shapes.get(i) != CellShape.EMPTY) {
                filled++;
                width = i + 1;
            }
        }
        return new ShapedLine(
                isLong ? clipped(line) : line,
                lastLine,
                shapes.subList(0, width),
                hasEnd ? line.cells().size() : 0,
                filled,
                afterBlank,
                afterRule);
    }

    private static Line clipped(Line line) {
        List<@Nullable Cell> cells = new ArrayList<>(line.cells());
        cells.replaceAll(cell -> cell == null || cell.text().length() <= LONGEST_CELL
                ? cell
                : new Cell(cell.kind(), cell.text().substring(0, LONGEST_CELL)));
        return new Line(line.number(), cells);
    }

    long number() {
        return line.number();
    }

    int width() {
        return shapes.size();
    }

    CellShape shape(int column) {
        return column < shapes.size() ? shapes.get(column) : CellShape.EMPTY;
    }

    /** As a title or a note does, it fills one cell. */
    boolean isLone() {
        return filled == 1;
    }

    boolean hasTyped() {
        return shapes.stream().anyMatch(CellShape::isTyped);
    }

    boolean hasDistinctCells() {
        return IntStream.range(0, width())
                        .filter(i -> shape(i) != CellShape.EMPTY)
                        .mapToObj(i -> Names.key(line.text(i).strip()))
                        .distinct()
                        .count()
                == filled;
    }

    boolean isTotal() {
        String label = label();
        return label.length() < 20 && TOTAL.matcher(label).matches();
    }

    /** Whether it starts as no row does. */
    boolean isPlainlyNote() {
        return PLAIN_NOTE.matcher(label()).matches();
    }

    /** Whether it starts as the lines below a table do, and a row may. */
    boolean startsAsNote() {
        return NOTE.matcher(label()).matches();
    }

    boolean repeats(ShapedLine other) {
        return shapes.equals(other.shapes) && line.cells().equals(other.line.cells());
    }

    /** Roughly, the bytes that it takes to keep. */
    long size() {
        return line.cells().stream()
                .mapToLong(cell -> cell == null ? 8 : 80 + 2L * cell.text().length())
                .sum();
    }

    String label() {
        int first = 0;
        while (first < shapes.size() && shapes.get(first) == CellShape.EMPTY) {
            first++;
        }
        return line.text(first).strip();
    }
}
