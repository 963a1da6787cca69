package io.github.cameltransform.internal.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.internal.sql.Leaves;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.table.InferredTable;
import io.github.cameltransform.internal.table.LeafText;
import io.github.cameltransform.internal.table.RowSerializer;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has a query's rows spelled as text, and makes Java values of that. */
public final class OutputRows {
    private static final Map<String, Function<String, Object>> SCALARS = Map.ofEntries(
            Map.entry("BOOLEAN", Boolean::valueOf),
            Map.entry("TINYINT", Byte::valueOf),
            Map.entry("SMALLINT", Short::valueOf),
            Map.entry("UTINYINT", Short::valueOf),
            Map.entry("INTEGER", Integer::valueOf),
            Map.entry("USMALLINT", Integer::valueOf),
            Map.entry("BIGINT", Long::valueOf),
            Map.entry("UINTEGER", Long::valueOf),
            Map.entry("UBIGINT", BigInteger::new),
            Map.entry("HUGEINT", BigInteger::new),
            Map.entry("UHUGEINT", BigInteger::new),
            Map.entry("FLOAT", Float::valueOf),
            Map.entry("DOUBLE", Double::valueOf),
            Map.entry("BLOB", text -> Base64.getDecoder().decode(text)),
            Map.entry("UUID", UUID::fromString),
            Map.entry("DATE", LocalDate::parse),
            Map.entry("TIME", LocalTime::parse),
            Map.entry("TIME_NS", LocalTime::parse),
            Map.entry("INTERVAL", OutputRows::interval));

    private final List<SqlType.Field> columns;
    private final Snippet query;

    public OutputRows(List<SqlType.Field> columns, Snippet query) {
        InferredTable.requireDistinct(columns, query);
        this.columns = columns;
        this.query = query;
    }

    /** One text for each column: for a nested one, JSON whose scalars are all strings. */
    public String selectList() {
        StringJoiner list = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            SqlType type = columns.get(i).type();
            String text = Leaves.map("#" + (i + 1), type, OutputRows::spell);
            list.add(type.isNested() ? "to_json(" + text + ")::varchar" : text);
        }
        return list.toString();
    }

    public Map<String, @Nullable Object> read(List<@Nullable String> cells) {
        return read(cells, (column, cell, cause) -> {
            throw query.error(
                            ErrorCode.RUN_EXECUTION_FAILED,
                            "failed: CONVERSION_ERROR: column " + column + " has no Java value: " + cause.getMessage()
                                    + ". Cast it to varchar.")
                    .withReason("CONVERSION_ERROR")
                    .withColumn(column)
                    .exception();
        });
    }

    /** For a reader who cannot change the query: a value that Java has none for, such as an infinite date, stays text. */
    public Map<String, @Nullable Object> readAnyway(List<@Nullable String> cells) {
        return read(cells, (column, cell, cause) -> cell);
    }

    private interface Fallback {
        Object of(String column, String cell, RuntimeException cause);
    }

    private Map<String, @Nullable Object> read(List<@Nullable String> cells, Fallback fallback) {
        Map<String, @Nullable Object> row = new QueryRow();
        for (int i = 0; i < columns.size(); i++) {
            String cell = cells.get(i);
            row.put(columns.get(i).name(), cell == null ? null : read(cell, columns.get(i), fallback));
        }
        return row;
    }

    private static @Nullable Object read(String cell, SqlType.Field column, Fallback fallback) {
        try {
            return value(column.type().isNested() ? Json.parse(cell) : TextNode.valueOf(cell), column.type());
        } catch (DateTimeException | ArithmeticException | IllegalArgumentException | UncheckedIOException e) {
            return fallback.of(column.name(), cell, e);
        }
    }

    private static String spell(String value, SqlType type) {
        return type.equals(SqlType.INTERVAL)
                ? "(year(%1$s) * 12 + month(%1$s)) || ' ' || day(%1$s) || ' ' || (hour(%1$s) * 3600000000 + minute(%1$s) * 60000000 + microsecond(%1$s))"
                        .formatted(value)
                : LeafText.of(value, type);
    }

    private static @Nullable Object value(JsonNode json, SqlType type) {
        if (json.isNull()) {
            return null;
        }
        if (type instanceof SqlType.ListOf list) {
            List<@Nullable Object> items = new ArrayList<>();
            json.forEach(item -> items.add(value(item, list.element())));
            return items;
        }
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        if (type instanceof SqlType.MapOf map) {
            json.forEachEntry((key, entry) -> entries.put(scalar(key, map.key()), value(entry, map.value())));
            return entries;
        }
        if (type instanceof SqlType.Struct struct) {
            struct.fields().forEach(field -> entries.put(field.name(), value(json.path(field.name()), field.type())));
            return entries;
        }
        return scalar(json.asText(), type);
    }

    private static @Nullable Object scalar(String text, SqlType type) {
        if (type.equals(SqlType.JSON)) {
            return Json.MAPPER.convertValue(Json.parse(text), Object.class);
        }
        if (type instanceof SqlType.Decimal) {
            return new BigDecimal(text);
        }
        Function<String, Object> known = SCALARS.get(type.sql());
        if (known != null) {
            return known.apply(text);
        }
        if (type.isZonedTimestamp()) {
            return OffsetDateTime.parse(text);
        }
        return type.isLocalTimestamp() ? LocalDateTime.parse(text) : text;
    }

    private static Object interval(String monthsDaysMicros) {
        long[] parts = Stream.of(monthsDaysMicros.split(" ", -1))
                .mapToLong(Long::parseLong)
                .toArray();
        if (parts[0] == 0) {
            return Duration.ofDays(parts[1]).plus(parts[2], ChronoUnit.MICROS);
        }
        if (parts[2] != 0) {
            throw new DateTimeException("an interval of months and a time of day is neither a Period nor a Duration");
        }
        return Period.of(0, (int) parts[0], (int) parts[1]).normalized();
    }

    /** The route's own to change. It marshals with any Jackson mapper. */
    @JsonSerialize(using = RowSerializer.class)
    private static final class QueryRow extends LinkedHashMap<String, @Nullable Object> {
        private static final long serialVersionUID = 1;
    }
}
