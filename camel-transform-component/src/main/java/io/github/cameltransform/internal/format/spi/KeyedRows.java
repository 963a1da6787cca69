package io.github.cameltransform.internal.format.spi;

import io.github.cameltransform.internal.support.Texts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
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
        boolean isKnown =
                position < lastNames.size() && lastNames.get(position).name().equals(name);
        if (!isKnown && (name.isEmpty() || name.indexOf('\0') >= 0)) {
            throw errors.invalidAt(
                    line, "a key is empty or holds a NUL character, so it cannot name a column. Rename it.");
        }
        if ((!isKnown && Texts.hasLoneSurrogate(name)) || (cell != null && Texts.hasLoneSurrogate(cell.text()))) {
            throw errors.invalidAt(
                    line,
                    "the text of " + name + " holds half of a surrogate pair, which no encoding can store. Mend it.");
        }
        if (!isKnown) {
            lastNames.subList(position, lastNames.size()).clear();
            lastNames.add(new Placed(name, sink.column(name)));
        }
        int place = lastNames.get(position++).place();
        width = Math.max(width, place + 1);
        if (given.get(place)) {
            throw errors.invalidAt(
                    line, "two columns are named " + name + ". Names are compared without regard to case; rename one.");
        }
        given.set(place);
        while (row.size() <= place) {
            row.add(null);
        }
        row.set(place, cell);
    }

    /** How many columns the rows have had so far. */
    public int width() {
        return width;
    }

    public void endRow() {
        position = 0;
        sink.add(row);
        row.clear();
        given.clear();
    }
}
