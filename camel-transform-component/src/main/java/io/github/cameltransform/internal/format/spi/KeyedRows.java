package io.github.cameltransform.internal.format.spi;

import io.github.cameltransform.internal.support.Texts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Builds rows from named values, as JSON objects and Java maps have them. The columns are the union of the names. */
public final class KeyedRows {
    private final RowSink sink;
    private final SourceErrors errors;
    private final List<@Nullable Cell> row = new ArrayList<>();
    private final BitSet given = new BitSet();
    // Rows mostly repeat the names of the one before, in order, which saves checking each and looking it up.
    private final List<Placed> lastNames = new ArrayList<>();
    private int position;
    private int width;

    private record Placed(String name, int place) {}

    public KeyedRows(RowSink sink, SourceErrors errors) {
        this.sink = sink;
        this.errors = errors;
    }

    public void put(String name, @Nullable Cell cell, long line) {
        name(name, () -> line);
        value(cell, () -> line);
    }

    /** The first half of {@link #put}. The line is asked for only to refuse, as a parser may take time to tell it. */
    public void name(String name, LongSupplier line) {
        if (position < lastNames.size() && lastNames.get(position).name().equals(name)) {
            given.set(lastNames.get(position).place());
            return;
        }
        if (name.isEmpty() || name.indexOf('\0') >= 0) {
            throw errors.invalidAt(
                    line.getAsLong(),
                    "a key is empty or holds a NUL character, so it cannot name a column. Rename it.");
        }
        requireWhole(name, name, line);
        int place = sink.column(name);
        if (given.get(place)) {
            throw errors.invalidAt(
                    line.getAsLong(),
                    "two columns are named " + name + ". Names are compared without regard to case; rename one.");
        }
        given.set(place);
        lastNames.subList(position, lastNames.size()).clear();
        lastNames.add(new Placed(name, place));
        width = Math.max(width, place + 1);
    }

    /** The second half. */
    public void value(@Nullable Cell cell, LongSupplier line) {
        Placed column = lastNames.get(position++);
        if (cell != null) {
            requireWhole(cell.text(), column.name(), line);
        }
        while (row.size() <= column.place()) {
            row.add(null);
        }
        row.set(column.place(), cell);
    }

    private void requireWhole(String text, String name, LongSupplier line) {
        if (Texts.hasLoneSurrogate(text)) {
            throw errors.invalidAt(
                    line.getAsLong(),
                    "the text of " + name + " holds half of a surrogate pair, which no encoding can store. Mend it.");
        }
    }

    /** How many columns the rows have had so far. */
    public int width() {
        return width;
    }

    public void endRow(InputRow input) {
        position = 0;
        sink.add(row, input);
        row.clear();
        given.clear();
    }
}
