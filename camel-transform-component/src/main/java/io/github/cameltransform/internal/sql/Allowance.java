package io.github.cameltransform.internal.sql;

import java.util.List;

/** What a SELECT may use besides literals and functions that can be derived again. */
public record Allowance(List<String> relations, List<String> parameters, Clock clock, Reader reader) {

    public enum Clock {
        REFUSED,
        /** The sandbox has the {@link PinnedClock}. */
        PINNED,
        /** DuckDB's own, which stands still within a transaction. */
        REAL
    }

    /** Decides what it means to name a relation that is not allowed. */
    public enum Reader {
        STEP,
        ROW_QUERY
    }

    public Allowance(List<String> relations, List<String> parameters, Clock clock) {
        this(relations, parameters, clock, Reader.STEP);
    }

    public Allowance ofRowQuery(List<String> inputNames) {
        return new Allowance(inputNames, parameters, clock, Reader.ROW_QUERY);
    }
}
