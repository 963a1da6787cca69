package io.github.cameltransform.internal.sql;

import java.util.List;
import java.util.function.UnaryOperator;

/** The methods of {@link SqlType}. Beside its constants, they would let two threads deadlock while its classes load. */
public sealed interface TypeTraits permits SqlType {
    /** A spelling that DuckDB reads. */
    String sql();

    /** Signed or not, of any width. */
    default boolean isInteger() {
        return this instanceof SqlType.Scalar && sql().matches("U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)");
    }

    /** Of this signed integer type and another. */
    default SqlType widerInteger(SqlType other) {
        List<SqlType> ladder =
                List.of(SqlType.TINYINT, SqlType.SMALLINT, SqlType.INTEGER, SqlType.BIGINT, SqlType.HUGEINT);
        return ladder.get(Math.max(ladder.indexOf((SqlType) this), ladder.indexOf(other)));
    }

    /** The digits that an exact number has after the point. */
    default int scale() {
        return 0;
    }

    /** A decimal without whole digits. */
    default boolean isFraction() {
        return this instanceof SqlType.Decimal decimal && decimal.precision() == decimal.scale();
    }

    default boolean isFloating() {
        return equals(SqlType.FLOAT) || equals(SqlType.DOUBLE);
    }

    default boolean isNumeric() {
        return isInteger() || isFloating() || this instanceof SqlType.Decimal;
    }

    /** A date and time without a zone, of any precision. */
    default boolean isLocalTimestamp() {
        return this instanceof SqlType.Scalar && sql().matches("TIMESTAMP(_(S|MS|NS))?");
    }

    default boolean isZonedTimestamp() {
        return equals(SqlType.TIMESTAMPTZ) || equals(SqlType.TIMESTAMPTZ_NS);
    }

    default boolean isNested() {
        return this instanceof SqlType.ListOf || this instanceof SqlType.MapOf || this instanceof SqlType.Struct;
    }

    /** The same nesting over other scalars. A struct without a field counts as one. */
    default SqlType withLeaves(UnaryOperator<SqlType> change) {
        if (this instanceof SqlType.ListOf list) {
            return new SqlType.ListOf(list.element().withLeaves(change));
        }
        if (this instanceof SqlType.MapOf map) {
            return new SqlType.MapOf(map.key().withLeaves(change), map.value().withLeaves(change));
        }
        if (this instanceof SqlType.Struct struct && !struct.fields().isEmpty()) {
            return new SqlType.Struct(struct.fields().stream()
                    .map(field -> new SqlType.Field(field.name(), field.type().withLeaves(change)))
                    .toList());
        }
        return change.apply((SqlType) this);
    }
}
