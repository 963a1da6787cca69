package io.github.cameltransform.internal.table;

import io.github.cameltransform.internal.sql.SqlType;

/** SQL that spells a scalar of any type as the text formats do, and as Java's own parsers read it. */
public final class LeafText {
    private LeafText() {}

    public static String of(String value, SqlType type) {
        String text = value + "::varchar";
        if (type.isLocalTimestamp() || type.isZonedTimestamp()) {
            return "replace(replace(" + text + ", ' ', 'T'), '+00', 'Z')";
        }
        if (type.isFloating()) {
            return ColumnSql.floatOr(value, "NaN", "Infinity", "-Infinity");
        }
        if (type.isFraction()) {
            // DuckDB leaves out the zero before the point.
            return "replace(" + text + ", '.', '0.')";
        }
        return type.equals(SqlType.BLOB) ? "base64(" + value + ")" : text;
    }
}
