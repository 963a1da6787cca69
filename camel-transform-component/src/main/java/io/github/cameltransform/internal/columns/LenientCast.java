package io.github.cameltransform.internal.columns;

import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.internal.sql.Leaves;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;

/** A cast that gives NULL where it cannot give the value. Unlike DuckDB's, it never rounds to an integer, at any depth. */
final class LenientCast {
    private LenientCast() {}

    static String of(String value, SqlType from, SqlType to) {
        if (from.equals(to)) {
            return value;
        }
        if (to.isNested()) {
            return nested(value, from, to);
        }
        if (to.isInteger()) {
            return integer(value, from, to);
        }
        // DuckDB's own casts between these two take the text for escapes.
        if (from.equals(SqlType.VARCHAR) && to.equals(SqlType.BLOB)) {
            return "encode(" + value + ")";
        }
        if (from.equals(SqlType.BLOB) && to.equals(SqlType.VARCHAR)) {
            return "try(decode(" + value + "))";
        }
        return from.equals(SqlType.JSON) ? of(unquoted(value), SqlType.VARCHAR, to) : tryCast(value, to);
    }

    // DuckDB would also read 1e3, 0x1F and 1_000.
    private static String integer(String value, SqlType from, SqlType to) {
        if (from.isInteger() || from.equals(SqlType.BOOLEAN)) {
            return tryCast(value, to);
        }
        if (from.isNumeric()) {
            return "case when " + value + " = trunc(" + value + ") then " + tryCast(value, to) + " end";
        }
        String text = from.equals(SqlType.JSON) ? unquoted(value) : value + "::varchar";
        return "case when regexp_full_match(" + text + ", '\\s*[-+]?[0-9]+\\s*') then " + tryCast(text, to) + " end";
    }

    private static String nested(String value, SqlType from, SqlType to) {
        if (from instanceof SqlType.ListOf source && to instanceof SqlType.ListOf target) {
            return Leaves.eachElement(value, element -> of(element, source.element(), target.element()));
        }
        if (from instanceof SqlType.MapOf source && to instanceof SqlType.MapOf target) {
            // A map cannot hold a key that failed, nor two that have become one.
            return "try("
                    + Leaves.eachEntry(
                            value,
                            key -> of(key, source.key(), target.key()),
                            entry -> of(entry, source.value(), target.value()))
                    + ")";
        }
        if (from instanceof SqlType.Struct source && to instanceof SqlType.Struct target) {
            return Leaves.struct(
                    value,
                    target.fields(),
                    wanted -> SqlType.Field.find(source.fields(), wanted.name())
                            .map(found -> of(Leaves.field(value, found.name()), found.type(), wanted.type()))
                            .orElse(tryCast("null", wanted.type())));
        }
        // Anything else is taken apart as text first: as JSON if it is that, else as DuckDB writes it.
        SqlType ofText = withTextLeaves(to);
        String asJson = "from_json(" + tryCast(value, SqlType.JSON) + ", " + literal(structureOf(ofText)) + ")";
        String parts = from.equals(SqlType.VARCHAR)
                ? "coalesce(try(" + asJson + "), " + tryCast(value, ofText) + ")"
                : "try(" + asJson + ")";
        return Leaves.eachElement("[" + parts + "]", part -> of(part, ofText, to)) + "[1]";
    }

    private static SqlType withTextLeaves(SqlType type) {
        return type.withLeaves(leaf -> SqlType.VARCHAR);
    }

    private static String structureOf(SqlType type) {
        return Json.MAPPER.valueToTree(type.sql()).toString();
    }

    private static String unquoted(String json) {
        return "json_extract_string(" + json + ", '$')";
    }

    private static String tryCast(String value, SqlType to) {
        return "try_cast(" + value + " as " + to.sql() + ")";
    }
}
