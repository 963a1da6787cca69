package io.github.cameltransform.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The row at which {@link PlainCsv} stands, in its buffer. As a sequence it is the cell that was last asked for, with a
 * byte for each character, so that millions of cells can be tested without a string.
 */
final class PlainLine implements InputRow, CharSequence {
    byte[] bytes = {};
    int start;
    /** Before the line end. */
    int end;

    long number = 1;
    int cells;
    /** Whether it has a cell for each column, and not only empty ones. */
    boolean isRegular;

    boolean hasLineEnd;
    /** From the start of the line. */
    private int[] cellEnds = new int[16];

    private int cellStart;
    private int cellLength;
    private boolean isQuoted;

    /** False past the ceiling of cells. */
    boolean endCell(int place, int length) {
        if (place == cellEnds.length) {
            cellEnds = Arrays.copyOf(cellEnds, 2 * place);
        }
        cellEnds[place] = length;
        return place < Line.MAX_CELLS;
    }

    /** Without its quotes. Those inside it are still doubled. */
    PlainLine cell(int place) {
        int from = start + (place == 0 ? 0 : cellEnds[place - 1] + 1);
        int to = start + cellEnds[place];
        isQuoted = from < to && bytes[from] == '"';
        cellStart = isQuoted ? from + 1 : from;
        cellLength = to - from - (isQuoted ? 2 : 0);
        return this;
    }

    boolean isQuoted() {
        return isQuoted;
    }

    boolean isSpelled(byte[] text) {
        return Arrays.equals(bytes, cellStart, cellStart + cellLength, text, 0, text.length);
    }

    /** As {@link CsvLines} would give it. */
    Line toLine(Cell.Kind quotedKind) {
        List<@Nullable Cell> all = new ArrayList<>(cells);
        for (int i = 0; i < cells; i++) {
            String text = cell(i).toString();
            all.add(new Cell(isQuoted ? quotedKind : Cell.Kind.UNTYPED, text));
        }
        return new Line(number, all);
    }

    @Override
    public long line() {
        return number;
    }

    @Override
    public String text() {
        return new String(bytes, start, end - start, UTF_8);
    }

    @Override
    public int length() {
        return cellLength;
    }

    /** A byte that is not ASCII gives a character that no number or date has. */
    @Override
    public char charAt(int index) {
        return (char) bytes[cellStart + index];
    }

    @Override
    public CharSequence subSequence(int from, int to) {
        return new StringBuilder(this).subSequence(from, to);
    }

    @Override
    public String toString() {
        String text = new String(bytes, cellStart, cellLength, UTF_8);
        return isQuoted ? text.replace("\"\"", "\"") : text;
    }
}
