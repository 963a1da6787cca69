package io.github.cameltransform.internal.columns;

import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.internal.sql.JsonDigits;
import io.github.cameltransform.internal.sql.Leaves;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;

/** A cast that gives NULL where it cannot give the value. Unlike DuckDB's, it never rounds to an integer, at any depth. */
final class LenientCast {
    private static final String NUMBER = "[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?";
    private static final String MOMENT = "\\d{4}[-/]\\d\\d?[-/]\\d\\d?([T ]\\s*\\d\\d?:\\d.*)?";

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
        if (from.equals(SqlType.JSON)) {
            return of(JsonDigits.text(value), SqlType.VARCHAR, to);
        }
        return from.equals(SqlType.VARCHAR) ? fromText(value, to) : tryCast(value, to);
    }

    // DuckDB would also read 1_000, epoch and the year 24, and make infinity of a number that is too large.
    private static String fromText(String text, SqlType to) {
        String cast = tryCast(text, to);
        if (to.isFloating()) {
            return "case when " + matches(text, NUMBER) + " and isfinite(" + cast + ") or "
                    + matches(text, "(?i:nan|[-+]?inf(inity)?)") + " then " + cast + " end";
        }
        if (to instanceof SqlType.Decimal) {
            return "case when " + matches(text, NUMBER) + " then " + cast + " end";
        }
        boolean isMoment = to.equals(SqlType.DATE) || to.isLocalTimestamp() || to.isZonedTimestamp();
        return isMoment ? "case when " + matches(text, MOMENT) + " then " + cast + " end" : cast;
    }

    private static String matches(String text, String pattern) {
        return "regexp_full_match(" + text + ", " + literal("\\s*" + pattern + "\\s*") + ")";
    }

    // DuckDB would also read 1e3, 0x1F and 1_000.
    private static String integer(String value, SqlType from, SqlType to) {
        if (from.isInteger() || from.equals(SqlType.BOOLEAN)) {
            return tryCast(value, to);
        }
        if (from.isNumeric()) {
            return "case when " + value + " = trunc(" + value + ") then " + tryCast(value, to) + " end";
        }
        String text = from.equals(SqlType.JSON) ? JsonDigits.text(value) : value + "::varchar";
        return "case when " + matches(text, "[-+]?[0-9]+") + " then " + tryCast(text, to) + " end";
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
        SqlType ofText = to.withLeaves(leaf -> SqlType.VARCHAR);
        String asJson = "from_json(" + JsonDigits.guarded(tryCast(value, SqlType.JSON)) + ", "
                + literal(Json.text(ofText.sql())) + ")";
        String parts = from.equals(SqlType.VARCHAR)
                ? "coalesce(try(" + asJson + "), " + tryCast(value, ofText) + ")"
                : "try(" + asJson + ")";
        String restored = Leaves.eachElement(
                "[" + parts + "]", part -> Leaves.map(part, ofText, (leaf, type) -> JsonDigits.restored(leaf)));
        return Leaves.eachElement(restored, part -> of(part, ofText, to)) + "[1]";
    }

    private static String tryCast(String value, SqlType to) {
        return "try_cast(" + value + " as " + to.sql() + ")";
    }
}
