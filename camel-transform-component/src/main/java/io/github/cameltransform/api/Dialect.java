package io.github.cameltransform.api;

import java.util.Locale;

/** The SQL that a row query is written in. */
public enum Dialect {
    /** All of DuckDB's SELECT. */
    DUCKDB,
    /** Apache SeaTunnel's, which projects and filters one row at a time. */
    ZETA;

    /** In any letter case. SeaTunnel also calls Zeta {@code INTERNAL}. */
    public static Dialect named(String engine) {
        return switch (engine.toLowerCase(Locale.ROOT)) {
            case "duckdb" -> DUCKDB;
            case "zeta", "internal" -> ZETA;
            default -> throw new IllegalArgumentException("'" + engine + "' is not an engine. Write duckdb or zeta.");
        };
    }
}
