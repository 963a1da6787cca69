package io.github.cameltransform.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Keeps messages apart in the plain way: each gets an in-memory DuckDB of its own, locked as it opens. */
final class LockedDatabase {
    private LockedDatabase() {}

    static List<Map<String, Object>> totals(List<Map<?, ?>> orders) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("threads", "1");
        settings.setProperty("enable_external_access", "false");
        settings.setProperty("lock_configuration", "true");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:", settings);
                Statement statement = duckDb.createStatement()) {
            statement.execute(Orders.TABLE);
            append(orders, duckDb.unwrap(DuckDBConnection.class));
            try (ResultSet totals = statement.executeQuery(Orders.SORTED_TOTALS)) {
                return maps(totals);
            }
        }
    }

    private static void append(List<Map<?, ?>> orders, DuckDBConnection duckDb) throws SQLException {
        try (DuckDBAppender appender = duckDb.createAppender("orders")) {
            for (Map<?, ?> order : orders) {
                appender.beginRow();
                for (String column : Orders.COLUMNS) {
                    appender.append((String) order.get(column));
                }
                appender.endRow();
            }
        }
    }

    private static List<Map<String, Object>> maps(ResultSet totals) throws SQLException {
        List<Map<String, Object>> rows = new ArrayList<>();
        while (totals.next()) {
            Map<String, Object> row = new LinkedHashMap<>();
            for (String column : Orders.TOTALS_COLUMNS) {
                row.put(column, totals.getObject(column));
            }
            rows.add(row);
        }
        return rows;
    }
}
