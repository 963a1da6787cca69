package io.github.cameltransform.internal.derive;

import java.util.ResourceBundle;

/** The versions that a table's bytes depend on. */
public record EngineVersion(String release, String duckdb) {
    private static final String RELEASE = ResourceBundle.getBundle(EngineVersion.class.getPackageName() + ".release")
            .getString("version");

    public static EngineVersion thisRelease(String duckdb) {
        return new EngineVersion(RELEASE, duckdb);
    }

    @Override
    public String toString() {
        return "release " + release + " on DuckDB " + duckdb;
    }
}
