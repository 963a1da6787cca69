package io.github.cameltransform.internal.lineage;

import io.github.cameltransform.internal.support.Names;

/**
 * A place among the columns of a relation inside a query.
 *
 * @param name empty where DuckDB makes one up
 * @param isList true only if its type is known to be a list
 */
record Slot(String name, Width width, Feeds feeds, boolean isList) {
    /** How many columns stand there. Only DuckDB's binder knows what a struct or a pattern expands to. */
    enum Width {
        ONE,
        ONE_OR_NONE,
        ANY
    }

    static Slot one(String name, Feeds feeds) {
        return new Slot(name, Width.ONE, feeds, false);
    }

    static Slot any(Feeds feeds) {
        return new Slot("", Width.ANY, feeds, false);
    }

    boolean isNamed(String other) {
        return !name.isEmpty() && Names.key(name).equals(Names.key(other));
    }

    boolean isOne() {
        return width == Width.ONE;
    }

    Slot named(String other) {
        return width == Width.ANY ? this : new Slot(other, width, feeds, isList);
    }

    Slot fedBy(Feeds other) {
        return new Slot(name, width, other, false);
    }

    Slot perhaps() {
        return isOne() ? new Slot(name, Width.ONE_OR_NONE, feeds, isList) : this;
    }
}
