package io.github.cameltransform.benchmarks;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** The tables kept over JDBC, by the appender and two set-wise statements: a JDBC batch would run row by row. */
final class PricesByHand implements PriceTables {
    private final DuckDBConnection connection;

    PricesByHand(Path file, int symbols) throws SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:" + file).unwrap(DuckDBConnection.class);
        execute("""
                SET threads = 1;
                CREATE TABLE ticks (symbol VARCHAR, price DOUBLE);
                CREATE TABLE quotes (symbol VARCHAR PRIMARY KEY, price DOUBLE);
                CREATE TEMP TABLE batch (n INTEGER, symbol VARCHAR, price DOUBLE)
                """);
        for (String piece : PriceTables.filling(symbols)) {
            execute("INSERT INTO ticks " + piece + "; INSERT INTO quotes " + piece);
        }
    }

    @Override
    public void insert(List<Map<String, Object>> ticks) throws SQLException {
        execute("BEGIN");
        try (DuckDBAppender appender = connection.createAppender("temp", "main", "batch")) {
            int n = 0;
            for (Map<String, Object> tick : ticks) {
                appender.beginRow()
                        .append(n++)
                        .append((String) tick.get("symbol"))
                        .append((double) requireNonNull(tick.get("price")))
                        .endRow();
            }
        }
        execute("""
                INSERT INTO ticks SELECT symbol, price FROM batch;
                INSERT OR REPLACE INTO quotes SELECT symbol, arg_max(price, n) FROM batch WHERE price > 0 GROUP BY symbol;
                DELETE FROM batch;
                COMMIT
                """);
    }

    @Override
    public String value(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            result.next();
            return result.getString(1);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
