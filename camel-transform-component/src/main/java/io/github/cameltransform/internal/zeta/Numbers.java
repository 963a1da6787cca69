package io.github.cameltransform.internal.zeta;

import static io.github.cameltransform.internal.sql.SqlType.BIGINT;
import static io.github.cameltransform.internal.sql.SqlType.DOUBLE;
import static io.github.cameltransform.internal.sql.SqlType.HUGEINT;
import static io.github.cameltransform.internal.sql.SqlType.INTEGER;
import static io.github.cameltransform.internal.sql.SqlType.SMALLINT;
import static io.github.cameltransform.internal.sql.SqlType.TINYINT;
import static io.github.cameltransform.internal.sql.SqlType.VARCHAR;

import io.github.cameltransform.internal.sql.SqlType;
import java.util.Map;
import java.util.Objects;

/** Numbers of any type as operands. */
final class Numbers {
    private static final Map<SqlType, Integer> MOST_DIGITS =
            Map.of(TINYINT, 3, SMALLINT, 5, INTEGER, 10, BIGINT, 19, HUGEINT, 39);
    private static final int DIGITS_EXACT_IN_A_DOUBLE = 15;

    private Numbers() {}

    /** A number of a signed type, or NULL. */
    static Value of(Value value) {
        if (!value.isNull() && !value.type().isNumeric()) {
            throw Refusal.wrongType(value, "a number");
        }
        return value.as(signed(value.type()));
    }

    static SqlType signed(SqlType type) {
        return switch (type.sql()) {
            case "UTINYINT" -> SMALLINT;
            case "USMALLINT" -> INTEGER;
            case "UINTEGER" -> BIGINT;
            case "UBIGINT", "UHUGEINT" -> HUGEINT;
            default -> type;
        };
    }

    /** A count or a position. Zeta drops any fraction. */
    static Value whole(Value value) {
        return Casts.cast(of(value), BIGINT);
    }

    /** The nearest double. DuckDB's own cast of a long number can miss it, but its reading of text does not. */
    static Value toDouble(Value value) {
        Value number = of(value);
        boolean isLong = number.type().equals(HUGEINT)
                || (number.type() instanceof SqlType.Decimal decimal && decimal.precision() > DIGITS_EXACT_IN_A_DOUBLE);
        return (isLong ? number.as(VARCHAR) : number).as(DOUBLE);
    }

    /** How many digits it can have before the point. */
    static int wholeDigits(SqlType exact) {
        return exact instanceof SqlType.Decimal decimal
                ? decimal.precision() - decimal.scale()
                : Objects.requireNonNull(MOST_DIGITS.get(exact));
    }

    static SqlType.Decimal widestDecimal(int scale) {
        return new SqlType.Decimal(SqlType.Decimal.MAX_PRECISION, scale);
    }

    /** The precision that holds every value of both exact types. It may be more than a decimal can have. */
    static int commonPrecision(SqlType one, SqlType other) {
        return Math.max(wholeDigits(one), wholeDigits(other)) + Math.max(one.scale(), other.scale());
    }

    /** The type that numbers of two signed types are brought to. */
    static SqlType common(SqlType one, SqlType other) {
        if (one.isFloating() || other.isFloating()) {
            return one.equals(other) ? one : DOUBLE;
        }
        if (one.isInteger() && other.isInteger()) {
            return one.widerInteger(other);
        }
        return new SqlType.Decimal(
                Math.min(commonPrecision(one, other), SqlType.Decimal.MAX_PRECISION),
                Math.max(one.scale(), other.scale()));
    }
}
