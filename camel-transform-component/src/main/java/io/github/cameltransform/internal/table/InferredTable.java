package io.github.cameltransform.internal.table;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.internal.recipe.TableOptions;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The table of a query that declares none. Each column takes the table type that holds its values, and rows keep their order. */
public record InferredTable(Contract contract, String selectList) {

    /** A value as a table holds it. */
    public record Spelled(ColumnType type, String engineType, String sql) {}

    public static InferredTable of(String name, List<SqlType.Field> returned, Snippet query) {
        requireDistinct(returned, query);
        List<DeclaredColumn> columns = new ArrayList<>();
        List<String> engineTypes = new ArrayList<>();
        StringJoiner selectList = new StringJoiner(", ");
        for (SqlType.Field field : returned) {
            Spelled spelled = spell("#" + (columns.size() + 1), field.type());
            boolean temporal = field.type().equals(SqlType.DATE)
                    || field.type().isLocalTimestamp()
                    || field.type().isZonedTimestamp();
            columns.add(new DeclaredColumn(
                    field.name(), spelled.type(), true, Optional.empty(), Optional.empty(), temporal));
            engineTypes.add(spelled.engineType());
            selectList.add(spelled.sql() + " as " + identifier(field.name()));
        }
        DeclaredTable table = new DeclaredTable(
                name,
                Optional.empty(),
                List.of(),
                List.copyOf(columns),
                DeclaredTable.Order.AS_RETURNED,
                TableOptions.DEFAULTS);
        return new InferredTable(Contract.ofFinished(table, engineTypes), selectList.toString());
    }

    public static void requireDistinct(List<SqlType.Field> returned, Snippet query) {
        Names.repeated(SqlType.Field.names(returned)).stream().findFirst().ifPresent(name -> {
            throw query.error(ErrorCode.TRANSFORM_PLAN_INVALID, "returns " + name + " twice. Drop or rename one.")
                    .withColumn(name)
                    .exception();
        });
    }

    public static Spelled spell(String value, SqlType type) {
        if (type.sql().matches("UBIGINT|U?HUGEINT")) {
            return new Spelled(ColumnType.DECIMAL, "DECIMAL(38,0)", value + "::decimal(38,0)");
        }
        if (type.isNested()) {
            return new Spelled(ColumnType.JSON, "JSON", JsonText.of(value, type));
        }
        if (type.equals(SqlType.FLOAT)) {
            // By way of text, so that 0.1 stays 0.1.
            return new Spelled(ColumnType.FLOAT, "DOUBLE", value + "::varchar::double");
        }
        if (type.isInteger()) {
            return new Spelled(ColumnType.INTEGER, "BIGINT", value + "::bigint");
        }
        return Stream.of(
                        ColumnType.DECIMAL, ColumnType.FLOAT, ColumnType.BOOLEAN, ColumnType.DATE, ColumnType.TIMESTAMP)
                .filter(declared -> Contract.accepts(declared, type.sql()))
                .findFirst()
                .or(() -> Optional.of(ColumnType.JSON).filter(json -> type.equals(SqlType.JSON)))
                .map(declared -> new Spelled(declared, type.sql(), value))
                .orElseGet(() -> new Spelled(ColumnType.STRING, "VARCHAR", LeafText.of(value, type)));
    }
}
