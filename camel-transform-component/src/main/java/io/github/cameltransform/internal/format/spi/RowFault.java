package io.github.cameltransform.internal.format.spi;

import io.github.cameltransform.internal.support.Names;

/** What makes a row bad. */
public enum RowFault {
    CELL_COUNT,
    SYNTAX,
    TYPE;

    /** As the problems table spells it. */
    public String id() {
        return Names.key(name());
    }
}
