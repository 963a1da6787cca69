package io.github.cameltransform.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.Recipe;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A query of TPC-H, with its text from the generator's jar. */
record TpchQuery(String text) {
    static final int COUNT = 22;

    /** A SELECT whose columns all have types that a table can declare, and the recipe that has it as its step. */
    record Declared(String sql, Recipe recipe) {}

    /** The jar's texts are Presto's: DuckDB would give a bare DECIMAL three places, and a step is a single SELECT. */
    static TpchQuery load(int number) throws IOException {
        String resource = "queries/q" + number + ".sql";
        try (InputStream bytes = requireNonNull(TpchTable.class.getResourceAsStream(resource), resource)) {
            return new TpchQuery(new String(bytes.readAllBytes(), UTF_8)
                    .replaceAll("(?m)^--.*", "")
                    .replaceAll("decimal '([\\d.]+)'", "$1")
                    .replaceAll("CREATE OR REPLACE VIEW (\\w+) AS([^;]*);", "WITH $1 AS ($2)")
                    .replace(";", ""));
        }
    }

    List<String> tables() {
        return TpchTable.getTables().stream()
                .map(TpchTable::getTableName)
                .filter(table ->
                        Pattern.compile("\\b" + table + "\\b").matcher(text).find())
                .toList();
    }

    /** The statement's database must have the query's tables. */
    Declared declare(Statement statement) throws SQLException {
        List<String> cells = new ArrayList<>();
        List<Map<String, String>> columns = new ArrayList<>();
        try (ResultSet described = statement.executeQuery("describe " + text)) {
            while (described.next()) {
                String name = described.getString("column_name");
                String type = described.getString("column_type");
                String quoted = '"' + name.replace("\"", "\"\"") + '"';
                cells.add(type.equals("HUGEINT") ? quoted + "::bigint as " + quoted : quoted);
                columns.add(Map.of("name", name, "type", declaredType(type).id()));
            }
        }
        String sql = "select " + String.join(", ", cells) + " from (" + text + ")";
        return new Declared(sql, recipe(sql, columns));
    }

    private Recipe recipe(String sql, List<Map<String, String>> columns) {
        List<Map<String, String>> sources = tables().stream()
                .map(table -> Map.of("name", table, "path", TpchData.fileName(table), "binding", "typed"))
                .toList();
        Map<String, Object> transform =
                Map.of("engine", "duckdb_sql", "steps", List.of(Map.of("step_id", "answer", "sql", sql)));
        return Recipe.of(Map.of("sources", sources, "transform", transform, "table", Map.of("columns", columns)));
    }

    private static ColumnType declaredType(String duckDbType) {
        return switch (duckDbType.replaceFirst("\\(.*", "")) {
            case "VARCHAR" -> ColumnType.STRING;
            case "INTEGER", "BIGINT", "HUGEINT" -> ColumnType.INTEGER;
            case "DECIMAL" -> ColumnType.DECIMAL;
            case "DOUBLE" -> ColumnType.FLOAT;
            case "DATE" -> ColumnType.DATE;
            default -> throw new IllegalArgumentException("No declared type is chosen for " + duckDbType + ".");
        };
    }
}
