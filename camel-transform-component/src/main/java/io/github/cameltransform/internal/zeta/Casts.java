package io.github.cameltransform.internal.zeta;

import static io.github.cameltransform.internal.sql.SqlType.BLOB;
import static io.github.cameltransform.internal.sql.SqlType.BOOLEAN;
import static io.github.cameltransform.internal.sql.SqlType.DATE;
import static io.github.cameltransform.internal.sql.SqlType.DOUBLE;
import static io.github.cameltransform.internal.sql.SqlType.FLOAT;
import static io.github.cameltransform.internal.sql.SqlType.TIME;
import static io.github.cameltransform.internal.sql.SqlType.TIMESTAMP;
import static io.github.cameltransform.internal.sql.SqlType.TIMESTAMPTZ;
import static io.github.cameltransform.internal.sql.SqlType.VARCHAR;
import static io.github.cameltransform.internal.support.Quote.literal;
import static io.github.cameltransform.internal.zeta.Value.let;
import static io.github.cameltransform.internal.zeta.Value.sql;

import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.table.JsonText;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** CAST and TRY_CAST. DuckDB reads more spellings than Zeta and rounds them, so text is matched before it is cast. */
final class Casts {
    private static final String TIME_TEXT = "([01]\\d|2[0-3]):\\d\\d(:\\d\\d(\\.\\d{1,9})?)?";
    private static final String DATE_TEXT = "\\d{4}-\\d\\d-\\d\\d";
    private static final String OFFSET_TEXT = "(Z|[+-]\\d\\d(:?\\d\\d)?)";

    private Casts() {}

    static Value cast(Value operand, SqlType target) {
        return certain(operand, target)
                .orElseGet(() -> let(
                        "cast",
                        operand,
                        value -> orFail(
                                attempt(value, target),
                                "Not a valid " + target.sql() + ", for which TRY_CAST would give NULL",
                                value)));
    }

    static Value tryCast(Value operand, SqlType target) {
        return certain(operand, target).orElseGet(() -> let("cast", operand, value -> attempt(value, target)));
    }

    /** Whether this text would become a date or time of that type. */
    static boolean readsAsMoment(String text, SqlType target) {
        try {

            Matcher parts = Pattern.compile(
                            "(?<day>" + DATE_TEXT + ")([T ](?<time>" + TIME_TEXT + ")" + OFFSET_TEXT + "?)?")
                    .matcher(target.equals(TIME) ? "1970-01-01T" + text : text);
            if ((target.equals(TIME) && !text.matches(TIME_TEXT)) || !parts.matches()) {
                return false;
            }
            DateTimeFormatter.ISO_LOCAL_DATE_TIME.parse(
                    parts.group("day") + "T" + Objects.requireNonNullElse(parts.group("time"), "00:00"));
            return true;
        } catch (DateTimeParseException e) {
            return false;
        }
    }

    /** Fails the query where the attempt made NULL of a source that was not. */
    static Value orFail(Value attempt, String words, Value source) {
        return let(
                "attempt",
                attempt,
                result -> sql(
                        result.type(),
                        "case when #1 is null then #2 else #1 end",
                        result,
                        Value.failure(result.type(), words, source)));
    }

    /** The casts that every value survives. */
    private static Optional<Value> certain(Value value, SqlType target) {
        SqlType source = value.type();
        boolean widens = source.isInteger()
                && target.isInteger()
                && Numbers.signed(source).widerInteger(target).equals(target);
        if (value.isNull() || source.equals(target) || widens) {
            return Optional.of(value.as(target));
        }
        if (target.equals(VARCHAR)) {
            return Optional.of(TextValues.of(value));
        }
        if (target.equals(SqlType.JSON) && !source.equals(VARCHAR)) {
            return Optional.of(let(
                    "json", value, whole -> sql(target, "(#1)::JSON", JsonText.of(whole.sql(), source))));
        }
        if (target.equals(BLOB)) {
            return Optional.of(sql(BLOB, "encode(#1)", TextValues.of(value)));
        }
        if (target.equals(DOUBLE) && source.isNumeric()) {
            // Zeta goes by the printed digits, so that the FLOAT 0.1 is the DOUBLE 0.1.
            return Optional.of(source.equals(FLOAT) ? value.as(VARCHAR).as(DOUBLE) : Numbers.toDouble(value));
        }
        if (Moments.isMoment(source) && Moments.isMoment(target) && (!Moments.isTime(source) || target.equals(TIME))) {
            return Optional.of(Moments.convert(value, target));
        }
        return Optional.empty();
    }

    /** NULL where the value does not convert. */
    private static Value attempt(Value value, SqlType target) {
        if (TextValues.isText(value.type())) {
            return let("cast_text", TextValues.of(value), text -> fromText(text, target));
        }
        if (value.type().isNumeric() && (target.isNumeric() || target.equals(BOOLEAN))) {
            return fromNumber(value, target);
        }
        if (value.type().isInteger() && Moments.isMoment(target)) {
            return momentFromInteger(value, target);
        }
        throw Refusal.mismatch(
                "Cannot cast " + value.type().sql() + " to " + target.sql() + ". Compute it with CASE or a function.");
    }

    private static Value fromText(Value text, SqlType target) {
        if (target.equals(SqlType.JSON)) {
            return sql(target, "try_cast(#1 as JSON)", text);
        }
        if (target instanceof SqlType.Decimal decimal) {
            return Decimals.parse(text, decimal, Decimals.Rounding.CEILING);
        }
        if (target.isInteger()) {
            return matching(text, "[+-]?\\d+", target);
        }
        if (target.isFloating()) {
            return sql(
                    target,
                    "case when regexp_full_match(#1, #2) and isfinite(try_cast(#1 as #3)) or regexp_full_match(#1, 'NaN|[+-]?Infinity')"
                            + " then try_cast(#1 as #3) end",
                    text,
                    literal("\\s*" + Decimals.NUMBER + "\\s*"),
                    target);
        }
        if (target.equals(BOOLEAN)) {
            return matching(text, "(?i)true|false|1|0", target);
        }
        if (target.equals(TIME)) {
            return matching(text, TIME_TEXT, target);
        }
        Value local = matching(text, DATE_TEXT + "([T ]" + TIME_TEXT + ")?", TIMESTAMP);
        // DuckDB reads an offset only after the seconds.
        Value withSeconds = sql(VARCHAR, "regexp_replace(#1, '^(.{16})([Z+-])', '\\1:00\\2')", text);
        Value zoned = matching(withSeconds, DATE_TEXT + "[T ]" + TIME_TEXT + OFFSET_TEXT, TIMESTAMPTZ);
        return sql(TIMESTAMP, "coalesce(#1, #2)", local, zoned.as(TIMESTAMP)).as(target);
    }

    private static Value matching(Value text, String pattern, SqlType target) {
        return sql(
                target,
                "case when regexp_full_match(#1, #2) then try_cast(#1 as #3) end",
                text,
                literal(pattern),
                target);
    }

    private static Value fromNumber(Value number, SqlType target) {
        SqlType source = number.type();
        if (target.equals(BOOLEAN)) {
            return sql(
                    BOOLEAN,
                    "case when #1 = 0 then false when #2 then true end",
                    number,
                    Comparison.compare(number, "=", Literals.number("1")));
        }
        if (target instanceof SqlType.Decimal decimal && (source.isFloating() || source.scale() > decimal.scale())) {
            return Decimals.parse(
                    number.as(VARCHAR),
                    decimal,
                    source.isFloating() ? Decimals.Rounding.HALF_UP : Decimals.Rounding.CEILING);
        }
        if (target.isInteger() && !source.isInteger()) {
            return sql(target, "try_cast(trunc(#1) as #2)", number, target);
        }
        return sql(
                target,
                "try_cast(#1 as #2)",
                target.equals(FLOAT) && !source.isFloating() ? number.as(VARCHAR) : number,
                target);
    }

    /** Zeta reads 20240131 as a date, 235959 as a time, and milliseconds since 1970 as a timestamp. */
    private static Value momentFromInteger(Value number, SqlType target) {
        if (target.equals(DATE)) {
            return sql(
                    DATE,
                    "case when #1 > 0 and #1 <= 99991231 then try(make_date(#1::BIGINT // 10000, #1::BIGINT // 100 % 100, #1::BIGINT % 100)) end",
                    number);
        }
        if (target.equals(TIME)) {
            return sql(
                    TIME,
                    "case when #1 >= 0 and #1 < 240000 then try_strptime(lpad(#1::VARCHAR, 6, '0'), '%H%M%S')::TIME end",
                    number);
        }
        return sql(TIMESTAMP, "try(make_timestamp(#1::BIGINT * 1000))", number).as(target);
    }
}
