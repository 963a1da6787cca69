package io.github.cameltransform.internal.sql;

import java.util.List;

/** What a SELECT may use besides literals and functions that can be derived again. */
public record Allowance(List<String> relations, List<String> parameters, Clock clock) {

    public enum Clock {
        REFUSED,
        /** The sandbox has the {@link PinnedClock}. */
        PINNED
    }
}
