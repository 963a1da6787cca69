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

    public KeyedRows(RowSink sink, SourceErrors errors) {
        this.sink = sink;
        this.errors = errors;
    }

    public void put(String name, @Nullable Cell cell, long line) {
        if (name.isEmpty() || name.indexOf('\0') >= 0) {
            throw errors.invalidAt(
                    line, "a key is empty or holds a NUL character, so it cannot name a column. Rename it.");
        }
        if (Texts.hasLoneSurrogate(name) || (cell != null && Texts.hasLoneSurrogate(cell.text()))) {
            throw errors.invalidAt(
                    line,
                    "the text of " + name + " holds half of a surrogate pair, which no encoding can store. Mend it.");
        }
        int place = sink.column(name);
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

    public void endRow() {
        sink.add(row);
        row.clear();
        given.clear();
    }
}
