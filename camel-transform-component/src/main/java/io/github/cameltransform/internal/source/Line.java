package io.github.cameltransform.internal.source;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
/** One row of a CSV file or a sheet, with its number there from 1. */
record Line(long number, List<@Nullable Cell> cells) {
    /** Past these a row is refused, so that no input needs more than a small heap. */
    static final int MAX_CHARACTERS = 8 << 20;

    static final int MAX_CELLS = 16_384;

    /** Reads lines in order. What is wrong with the file is a typed error. */
    interface Reader extends Closeable {
        /** Null at the end. */
        @Nullable Line next() throws IOException;
    }
}
