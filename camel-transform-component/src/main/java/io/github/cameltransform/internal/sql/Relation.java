package io.github.cameltransform.internal.sql;

import java.util.Set;

/** Something that a SELECT can read by name. */
public sealed interface Relation {
    String name();

    /** A source, read by SQL of ours. */
    record Source(String name, String sql) implements Relation {}

    /** A vetted step, with the keys of the relations that it reads. */
    record Step(String name, Select select, Set<String> reads) implements Relation {}
}
