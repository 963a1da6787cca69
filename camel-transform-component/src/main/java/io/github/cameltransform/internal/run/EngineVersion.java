package io.github.cameltransform.internal.run;

import java.util.ResourceBundle;

/** The versions that a table's bytes depend on. */
record EngineVersion(String release, String duckdb) {
    private static final String RELEASE = ResourceBundle.getBundle(EngineVersion.class.getPackageName() + ".release")
            .getString("version");

    static EngineVersion thisRelease(String duckdb) {
        return new EngineVersion(RELEASE, duckdb);
    }

    @Override
    public String toString() {
        return "release " + release + " on DuckDB " + duckdb;
    }
}
