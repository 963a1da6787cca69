package io.github.cameltransform.internal.sql;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.sandbox.Sandbox;
import java.util.Map;
import java.util.Set;

/** Makes DuckDB's clock functions read the parameter {@code as_of}, by macros of their names that are found first. */
public final class PinnedClock {
    public static final String PARAMETER = "as_of";

    private static final String INSTANT = "getvariable(" + literal(PARAMETER) + ")";

    /** Each function's parameters and body. */
    private static final Map<String, String> MACROS = Map.ofEntries(
            Map.entry("now", "() as " + INSTANT),
            Map.entry("current_timestamp", "() as " + INSTANT),
            Map.entry("get_current_timestamp", "() as " + INSTANT),
            Map.entry("transaction_timestamp", "() as " + INSTANT),
            Map.entry("today", "() as " + INSTANT + "::date"),
            Map.entry("current_date", "() as " + INSTANT + "::date"),
            Map.entry("current_localtimestamp", "() as " + INSTANT + "::timestamp"),
            Map.entry("current_localtime", "() as " + INSTANT + "::timestamp::time"),
            // Not a TIMETZ, which AT TIME ZONE would move by the offset of the real day.
            Map.entry("get_current_time", "() as " + INSTANT + "::timestamp::time"),
            Map.entry("ago", "(i) as " + INSTANT + " - i::interval"),
            Map.entry("age", "(a) as system.main.age(" + INSTANT + "::date, a), (a, b) as system.main.age(a, b)"));

    /** Words that DuckDB turns into calls of those functions. */
    static final Set<String> WORDS =
            Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

    private PinnedClock() {}

    public static void install(Sandbox sandbox) {
        sandbox.define(MACROS.entrySet().stream()
                .map(macro -> "create temp macro " + identifier(macro.getKey()) + macro.getValue())
                .collect(joining("; ")));
    }

    static boolean replaces(String function) {
        return MACROS.containsKey(function);
    }
}
