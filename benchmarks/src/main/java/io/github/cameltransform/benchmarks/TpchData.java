package io.github.cameltransform.benchmarks;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The eight tables of TPC-H, a Parquet file each. */
public final class TpchData {
    /** The generator holds 300 MB of text to draw comments from. */
    private static final List<String> GENERATOR_OPTIONS = List.of("-Xmx1g");

    private TpchData() {}

    /** Their directory, written unless an earlier run left it. */
    static Path in(Path directory, double scale) throws IOException {
        Path tables = directory.resolve("tpch-" + scale);
        if (!Files.exists(tables)) {
            Path partial = Files.createDirectories(directory.resolve("tpch.part"));
            try (ChildJvm generator = ChildJvm.start(GENERATOR_OPTIONS, TpchData.class, partial)) {
                generator.ask(Double.toString(scale));
            }
            Files.move(partial, tables, StandardCopyOption.ATOMIC_MOVE);
        }
        return tables;
    }

    static String fileName(String table) {
        return table + ".parquet";
    }

    public static void main(String[] arguments) throws Exception {
        ChildJvm.serve(scale -> {
            for (TpchTable<?> table : TpchTable.getTables()) {
                write(table, Double.parseDouble(scale), Path.of(arguments[0]));
            }
            return "written";
        });
    }

    private static void write(TpchTable<?> table, double scale, Path directory) throws IOException, SQLException {
        Path text = directory.resolve("rows.tbl");
        try (Writer out = Files.newBufferedWriter(text)) {
            for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
                String line = row.toLine();
                // The generator ends each line with a delimiter.
                out.append(line, 0, line.length() - 1).append('\n');
            }
        }
        String columns = table.getColumns().stream()
                .map(column -> column.getColumnName() + ": '" + sqlType(column) + "'")
                .collect(joining(", "));
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute(
                    "copy (from read_csv(%s, auto_detect = false, header = false, delim = '|', columns = {%s})) to %s"
                            .formatted(
                                    SalesCsv.literal(text),
                                    columns,
                                    SalesCsv.literal(directory.resolve(fileName(table.getTableName())))));
        }
        Files.delete(text);
    }

    private static String sqlType(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "bigint";
            case INTEGER -> "integer";
            case DOUBLE -> "decimal(15,2)";
            case DATE -> "date";
            case VARCHAR -> "varchar";
        };
    }
}
