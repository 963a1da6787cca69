package io.github.cameltransform.internal.rows;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.JavaScalars;
import io.github.cameltransform.internal.support.Names;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a JDBC Timestamp as its column holds it: the instant if the type has a zone, and otherwise the JVM's wall clock. */
final class ColumnTimestamps {
    private final String table;
    private final Supplier<List<SqlType.Field>> columns;
    private final Map<String, SqlType> types = new HashMap<>();

    /** The columns are asked for at the first Timestamp, so that other rows do not wait for the database. */
    ColumnTimestamps(String table, Supplier<List<SqlType.Field>> columns) {
        this.table = table;
        this.columns = columns;
    }

    @Nullable
    Object resolve(@Nullable Object cell, String column, long row) {
        return resolve(cell, () -> typeOf(column), column, row);
    }

    private @Nullable Object resolve(@Nullable Object value, Supplier<SqlType> type, String column, long row) {
        if (value instanceof List<?> list) {
            Supplier<SqlType> element = () -> type.get() instanceof SqlType.ListOf of ? of.element() : type.get();
            return list.stream()
                    .map(item -> resolve(item, element, column, row))
                    .toList();
        }
        if (value instanceof Map<?, ?> map) {
            Supplier<SqlType> keys = () -> type.get() instanceof SqlType.MapOf of ? of.key() : type.get();
            Map<@Nullable Object, @Nullable Object> resolved = new LinkedHashMap<>();
            map.forEach((key, entry) -> resolved.put(
                    resolve(key, keys, column, row), resolve(entry, () -> member(type.get(), key), column, row)));
            return resolved;
        }
        return value instanceof Timestamp timestamp ? read(timestamp, type.get(), column, row) : value;
    }

    private Object read(Timestamp timestamp, SqlType type, String column, long row) {
        if (type.isZonedTimestamp()) {
            return JavaScalars.standard(timestamp);
        }
        LocalDateTime clock = timestamp.toLocalDateTime();
        ZoneId zone = ZoneId.systemDefault();
        // Where midnight repeats, it is still one date.
        if (!type.equals(SqlType.DATE) && zone.getRules().getValidOffsets(clock).size() > 1) {
            throw ErrorCode.TRANSFORM_SOURCE_INVALID
                    .error("row " + row + " of " + table + " has the java.sql.Timestamp " + timestamp
                            + ", which occurs twice in " + zone + ", and column " + column
                            + " has no zone to tell the two apart. Declare it TIMESTAMPTZ, or send a LocalDateTime.")
                    .withSource(table)
                    .withLine(row)
                    .withColumn(column)
                    .exception();
        }
        return clock;
    }

    private SqlType typeOf(String column) {
        if (types.isEmpty()) {
            columns.get().forEach(field -> types.put(Names.key(field.name()), field.type()));
        }
        return types.getOrDefault(Names.key(column), SqlType.VARCHAR);
    }

    private static SqlType member(SqlType type, Object key) {
        if (type instanceof SqlType.Struct struct) {
            return SqlType.Field.find(struct.fields(), key.toString())
                    .map(SqlType.Field::type)
                    .orElse(type);
        }
        return type instanceof SqlType.MapOf map ? map.value() : type;
    }
}
