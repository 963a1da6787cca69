package io.github.cameltransform.internal.rows;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL types of {@link PlainValues}. Values that no one type holds are JSON. */
final class JavaTypes {
    static final int MAX_FIELDS = 1000;

    private static final Map<Class<?>, SqlType> SCALARS = Map.ofEntries(
            Map.entry(String.class, SqlType.VARCHAR),
            Map.entry(Boolean.class, SqlType.BOOLEAN),
            Map.entry(Byte.class, SqlType.TINYINT),
            Map.entry(Short.class, SqlType.SMALLINT),
            Map.entry(Integer.class, SqlType.INTEGER),
            Map.entry(Long.class, SqlType.BIGINT),
            Map.entry(BigInteger.class, SqlType.HUGEINT),
            Map.entry(Float.class, SqlType.FLOAT),
            Map.entry(Double.class, SqlType.DOUBLE),
            Map.entry(byte[].class, SqlType.BLOB),
            Map.entry(UUID.class, SqlType.UUID),
            Map.entry(LocalDate.class, SqlType.DATE),
            Map.entry(LocalTime.class, SqlType.TIME),
            Map.entry(LocalDateTime.class, SqlType.TIMESTAMP),
            Map.entry(Instant.class, SqlType.TIMESTAMPTZ),
            Map.entry(Duration.class, SqlType.INTERVAL),
            Map.entry(Period.class, SqlType.INTERVAL));

    /** For a time that has nanoseconds. */
    static final Map<SqlType, SqlType> FINER = Map.of(
            SqlType.TIME, SqlType.TIME_NS,
            SqlType.TIMESTAMP, SqlType.TIMESTAMP_NS,
            SqlType.TIMESTAMPTZ, SqlType.TIMESTAMPTZ_NS);

    /** Scalars of several kinds, until {@link MessageTypes} gives them a type of DuckDB's. */
    static final SqlType MIXED = new SqlType.Scalar("MIXED");

    private static final SqlType NO_KEYS = new SqlType.Struct(List.of());

    private JavaTypes() {}

    static boolean isScalar(Object value) {
        return SCALARS.containsKey(value.getClass()) || value instanceof BigDecimal;
    }

    static SqlType of(@Nullable Object value) {
        if (value == null) {
            return SqlType.NULL;
        }
        if (value instanceof BigDecimal decimal) {
            return decimal(decimal);
        }
        if (value instanceof List<?> list) {
            return new SqlType.ListOf(ofAll(list));
        }
        if (value instanceof Map<?, ?> map) {
            return ofMap(map);
        }
        SqlType type = requireNonNull(SCALARS.get(value.getClass()));
        return FINER.containsKey(type) && ((TemporalAccessor) value).get(ChronoField.NANO_OF_SECOND) % 1000 != 0
                ? requireNonNull(FINER.get(type))
                : type;
    }

    private static SqlType ofAll(Collection<?> values) {
        SqlType type = SqlType.NULL;
        for (Object value : values) {
            type = common(type, of(value));
        }
        return type;
    }

    // Always as wide as can be, so that messages share a plan and arithmetic has room.
    private static SqlType decimal(BigDecimal value) {
        int scale = Math.max(0, value.scale());
        if ((long) Math.max(0, value.precision() - value.scale()) + scale > SqlType.Decimal.MAX_PRECISION) {
            throw new IllegalArgumentException("a BigDecimal has more than 38 digits. Round it, or send it as text");
        }
        return new SqlType.Decimal(SqlType.Decimal.MAX_PRECISION, scale);
    }

    private static SqlType ofMap(Map<?, ?> map) {
        SqlType keys = ofAll(map.keySet());
        if (!map.isEmpty() && !keys.equals(SqlType.VARCHAR) && isLeaf(keys) && !keys.equals(MIXED)) {
            return new SqlType.MapOf(keys, ofAll(map.values()));
        }
        List<SqlType.Field> fields = new ArrayList<>();
        map.forEach((key, value) -> fields.add(new SqlType.Field(String.valueOf(key), of(value))));
        boolean namesFit = fields.size() <= MAX_FIELDS
                && fields.stream().allMatch(field -> !field.name().isEmpty() && Texts.isStorable(field.name()))
                && Names.repeated(SqlType.Field.names(fields)).isEmpty();
        return namesFit ? new SqlType.Struct(fields) : SqlType.JSON;
    }

    /** The type that holds the values of both. */
    static SqlType common(SqlType one, SqlType other) {
        if (one.equals(other) || other.equals(SqlType.NULL) || one.equals(FINER.get(other))) {
            return one;
        }
        if (one.equals(SqlType.NULL) || other.equals(FINER.get(one))) {
            return other;
        }
        if (one.isNumeric() && other.isNumeric()) {
            return commonNumber(one, other);
        }
        if (one instanceof SqlType.ListOf first && other instanceof SqlType.ListOf second) {
            return new SqlType.ListOf(common(first.element(), second.element()));
        }
        if (one instanceof SqlType.MapOf first && other instanceof SqlType.MapOf second) {
            return new SqlType.MapOf(common(first.key(), second.key()), common(first.value(), second.value()));
        }
        if (one instanceof SqlType.Struct first && other instanceof SqlType.Struct second) {
            return commonStruct(first, second);
        }
        if (one instanceof SqlType.MapOf && other.equals(NO_KEYS)) {
            return one;
        }
        if (other instanceof SqlType.MapOf && one.equals(NO_KEYS)) {
            return other;
        }
        return isLeaf(one) && isLeaf(other) ? MIXED : SqlType.JSON;
    }

    private static boolean isLeaf(SqlType type) {
        return !type.isNested() && !type.equals(SqlType.JSON);
    }

    private static SqlType commonNumber(SqlType one, SqlType other) {
        if (one.isFloating() || other.isFloating()) {
            return SqlType.DOUBLE;
        }
        if (one.isInteger() && other.isInteger()) {
            return one.widerInteger(other);
        }
        return new SqlType.Decimal(SqlType.Decimal.MAX_PRECISION, Math.max(one.scale(), other.scale()));
    }

    private static SqlType commonStruct(SqlType.Struct one, SqlType.Struct other) {
        Map<String, SqlType.Field> fields = new LinkedHashMap<>();
        Stream.concat(one.fields().stream(), other.fields().stream())
                .forEachOrdered(field -> fields.merge(
                        Names.key(field.name()),
                        field,
                        (first, second) -> new SqlType.Field(first.name(), common(first.type(), second.type()))));
        return fields.size() <= MAX_FIELDS ? new SqlType.Struct(List.copyOf(fields.values())) : SqlType.JSON;
    }
}
