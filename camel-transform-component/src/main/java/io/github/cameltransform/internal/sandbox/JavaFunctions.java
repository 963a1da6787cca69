package io.github.cameltransform.internal.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.SqlFunction;
import io.github.cameltransform.internal.support.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Lets DuckDB call a {@link SqlFunction}. */
final class JavaFunctions {
    private static final int DECIMAL_SCALE = 10;

    private JavaFunctions() {}

    static void register(SqlFunction function, Connection connection) throws SQLException {
        List<ColumnType> parameters = function.parameterTypes();
        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            for (ColumnType parameter : parameters) {
                try (DuckDBLogicalType type = typeOf(parameter)) {
                    builder.withParameter(type);
                }
            }
            try (DuckDBLogicalType type = typeOf(function.returnType())) {
                builder.withReturnType(type);
            }
            if (!function.deterministic()) {
                builder.withVolatile();
            }
            builder.withName(function.name())
                    .withVectorizedFunction((rows, results) -> apply(function, parameters, rows, results))
                    .register(connection);
        }
    }

    private static void apply(
            SqlFunction function,
            List<ColumnType> parameters,
            DuckDBDataChunkReader rows,
            DuckDBWritableVector results) {
        List<DuckDBReadableVector> columns =
                IntStream.range(0, parameters.size()).mapToObj(rows::vector).toList();
        for (long row = 0; row < rows.rowCount(); row++) {
            List<@Nullable Object> arguments = new ArrayList<>();
            for (int i = 0; i < columns.size(); i++) {
                arguments.add(columns.get(i).isNull(row) ? null : read(parameters.get(i), columns.get(i), row));
            }
            write(function.returnType(), function.apply(arguments), results, row);
        }
    }

    private static DuckDBLogicalType typeOf(ColumnType type) throws SQLException {
        return switch (type) {
            case STRING, JSON -> DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
            case INTEGER -> DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
            case DECIMAL -> DuckDBLogicalType.decimal(38, DECIMAL_SCALE);
            case FLOAT -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
            case BOOLEAN -> DuckDBLogicalType.of(DuckDBColumnType.BOOLEAN);
            case DATE -> DuckDBLogicalType.of(DuckDBColumnType.DATE);
            case TIMESTAMP -> DuckDBLogicalType.of(DuckDBColumnType.TIMESTAMP_WITH_TIME_ZONE);
        };
    }

    private static Object read(ColumnType type, DuckDBReadableVector column, long row) {
        return switch (type) {
            case STRING -> column.getString(row);
            case INTEGER -> column.getLong(row);
            case DECIMAL -> column.getBigDecimal(row);
            case FLOAT -> column.getDouble(row);
            case BOOLEAN -> column.getBoolean(row);
            case DATE -> column.getLocalDate(row);
            case TIMESTAMP -> column.getOffsetDateTime(row).withOffsetSameInstant(ZoneOffset.UTC);
            case JSON -> Json.parse(column.getString(row));
        };
    }

    private static void write(ColumnType type, @Nullable Object value, DuckDBWritableVector results, long row) {
        if (value == null) {
            results.setNull(row);
            return;
        }
        switch (type) {
            case STRING -> results.setString(row, (String) value);
            case INTEGER -> results.setLong(row, value instanceof Integer small ? small.longValue() : (Long) value);
            case DECIMAL ->
                results.setBigDecimal(row, ((BigDecimal) value).setScale(DECIMAL_SCALE, RoundingMode.UNNECESSARY));
            case FLOAT -> results.setDouble(row, (Double) value);
            case BOOLEAN -> results.setBoolean(row, (Boolean) value);
            case DATE -> results.setDate(row, (LocalDate) value);
            case TIMESTAMP -> results.setOffsetDateTime(row, (OffsetDateTime) value);
            case JSON -> results.setString(row, ((JsonNode) value).toString());
        }
    }
}
