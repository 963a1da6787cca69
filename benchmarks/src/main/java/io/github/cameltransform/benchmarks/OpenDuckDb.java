package io.github.cameltransform.benchmarks;

import java.sql.DriverManager;
import java.sql.SQLException;

/** The least that a Java program can do with DuckDB. */
public final class OpenDuckDb {
    private OpenDuckDb() {}

    public static void main(String[] arguments) throws SQLException {
        DriverManager.getConnection("jdbc:duckdb:").close();
    }
}
