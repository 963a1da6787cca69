package io.github.cameltransform.internal.format.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a source's rows as a reader finds them. */
public interface RowSink {
    /** The place of the named column in a row. A name that is new is added. */
    int column(String name);

    /** As {@link #column}, for one that the table has after all the others, even those that are found later. */
    default int trailingColumn(String name) {
        return column(name);
    }

    /** A row may stop short of the last column. */
    void add(List<@Nullable Cell> row);
}
