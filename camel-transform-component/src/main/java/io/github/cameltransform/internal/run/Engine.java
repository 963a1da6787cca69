package io.github.cameltransform.internal.run;

import java.util.ResourceBundle;

/** The versions that a table's bytes depend on. */
record Engine(String release, String duckdb) {
    private static final String RELEASE =
            ResourceBundle.getBundle(Engine.class.getPackageName() + ".release").getString("version");

    static Engine thisRelease(String duckdb) {
        return new Engine(RELEASE, duckdb);
    }

    @Override
    public String toString() {
        return "release " + release + " on DuckDB " + duckdb;
    }
}
