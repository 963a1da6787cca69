package io.github.cameltransform.internal.format.spi;

import org.jspecify.annotations.Nullable;

/** Where a row is in its file. It holds only during the call that it is passed to. */
public interface InputRow {
    /** For a sink that does not {@linkplain RowSink#tracksRows track rows}. */
    InputRow UNTRACKED = at(0);

    /** The line on which it starts, from 1; or its number, in a format without lines. */
    long line();

    /** As the file has it. Null in a format that is not text, and unless the sink {@linkplain RowSink#rejects rejects}. */
    @Nullable
    String text();

    static InputRow at(long line) {
        return of(line, null);
    }

    static InputRow of(long line, @Nullable String text) {
        record Known(long line, @Nullable String text) implements InputRow {}
        return new Known(line, text);
    }
}
