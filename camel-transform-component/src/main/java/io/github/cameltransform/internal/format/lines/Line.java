package io.github.cameltransform.internal.format.lines;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.format.spi.Cell;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row of a CSV file or a sheet, with its number there from 1. */
public record Line(long number, List<@Nullable Cell> cells) {
    /** Past these a row is refused, so that no input needs more than a small heap. */
    public static final int MAX_CHARACTERS = 8 << 20;

    public static final int MAX_CELLS = 16_384;

    private static final Pattern NUMBER_OR_DATE = Pattern.compile("\\s*+[-+]?\\d[\\d.,:/T -]*+");

    /** The number of cells up to the last that holds anything. A line of spaces has none. */
    public int filledWidth() {
        int width = cells.size();
        while (width > 0 && isEmpty(cells.get(width - 1))) {
            width--;
        }
        return width == 1
                        && cells.size() == 1
                        && requireNonNull(cells.get(0)).text().isBlank()
                ? 0
                : width;
    }

    /** Nothing but separators or spaces. An empty cell that is text for certain is data. */
    public boolean isBlank() {
        return filledWidth() == 0 && cells.stream().allMatch(cell -> cell == null || cell.kind() == Cell.Kind.UNTYPED);
    }

    /** A cell's text; empty for one that is not there. */
    public String text(int place) {
        Cell cell = place < cells.size() ? cells.get(place) : null;
        return cell == null ? "" : cell.text();
    }

    /** Whether it has numbers, dates or codes wherever the row below has them, as a header does not. */
    public boolean isLike(Line below) {
        IntPredicate alike = i -> isNumber(i) || isCodeLike(text(i), below.text(i));
        return IntStream.range(0, cells.size()).anyMatch(alike)
                && IntStream.range(0, below.cells.size())
                        .filter(below::isNumber)
                        .allMatch(this::isNumber);
    }

    boolean hasNumber() {
        return IntStream.range(0, cells.size()).anyMatch(this::isNumber);
    }

    private boolean isNumber(int place) {
        return NUMBER_OR_DATE.matcher(text(place)).matches();
    }

    /** Such as. */
    private static boolean isCodeLike(String text, String other) {
        String shape = text.replaceAll("\\d++", "0");
        return shape.contains("0") && shape.equals(other.replaceAll("\\d++", "0"));
    }

    /** That of the first cell that holds anything. */
    String firstText() {
        return cells.stream()
                .filter(cell -> !isEmpty(cell))
                .map(cell -> requireNonNull(cell).text())
                .findFirst()
                .orElse("");
    }

    public String preview() {
        String text = cells.stream()
                .filter(cell -> !isEmpty(cell))
                .map(cell -> requireNonNull(cell).text())
                .collect(joining(" "))
                .replaceAll("\\p{Cc}", " ");
        return text.length() > 60 ? text.substring(0, 60) + "…" : text;
    }

    private static boolean isEmpty(@Nullable Cell cell) {
        return cell == null || cell.text().isEmpty();
    }

    /** Reads lines in order. What is wrong with the file is a typed error. */
    public interface Reader extends Closeable {
        /** Null at the end. */
        @Nullable
        Line next() throws IOException;
    }
}
