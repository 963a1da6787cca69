package io.github.cameltransform.internal.zeta;

import static io.github.cameltransform.internal.sql.SqlType.BIGINT;
import static io.github.cameltransform.internal.sql.SqlType.DATE;
import static io.github.cameltransform.internal.sql.SqlType.DOUBLE;
import static io.github.cameltransform.internal.sql.SqlType.TIMESTAMPTZ;
import static io.github.cameltransform.internal.sql.SqlType.VARCHAR;
import static io.github.cameltransform.internal.zeta.Value.sql;

import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** Every function of the dialect. CAST, TRY_CAST and EXTRACT are syntax, and are read as such. */
final class Functions {
    private static final int MANY = Integer.MAX_VALUE;
    private static final Value SPACE = Literals.text(" ");
    private static final Value EMPTY = Literals.text("");
    private static final Value DAY = Literals.text("DAY");
    private static final Value UTC = Literals.text("UTC");
    private static final Value ZERO = Literals.number("0");
    private static final Value ONE = Literals.number("1");
    private static final Value TO_THE_END = Literals.number("4294967296");

    /** Name, fewest and most arguments, and the SQL for them. */
    private static final List<Definition> TABLE = List.of(
            define("CONCAT", 1, MANY, a -> TextFunctions.concat(a.from(0))),
            define("CONCAT_WS", 2, MANY, a -> TextFunctions.concatWithSeparator(a.at(0), a.from(1))),
            define("UPPER", 1, 1, a -> sql(VARCHAR, "upper(replace(#1, 'ß', 'SS'))", a.text(0))),
            define("LOWER", 1, 1, a -> sql(VARCHAR, "lower(#1)", a.text(0))),
            define("LENGTH", 1, 1, a -> sql(BIGINT, "length(#1)", a.text(0))),
            define("TRIM", 1, 2, a -> TextFunctions.trim("trim", a.at(0), a.or(1, SPACE))),
            define("LTRIM", 1, 2, a -> TextFunctions.trim("ltrim", a.at(0), a.or(1, SPACE))),
            define("RTRIM", 1, 2, a -> TextFunctions.trim("rtrim", a.at(0), a.or(1, SPACE))),
            define("LEFT", 2, 2, a -> TextFunctions.end("left", a.at(0), a.at(1))),
            define("RIGHT", 2, 2, a -> TextFunctions.end("right", a.at(0), a.at(1))),
            define("LPAD", 2, 3, a -> TextFunctions.pad("lpad", a.at(0), a.at(1), a.or(2, SPACE))),
            define("RPAD", 2, 3, a -> TextFunctions.pad("rpad", a.at(0), a.at(1), a.or(2, SPACE))),
            define("SUBSTRING", 2, 3, a -> TextFunctions.substring(a.at(0), a.at(1), a.or(2, TO_THE_END))),
            define(
                    "REPLACE",
                    2,
                    3,
                    a -> sql(VARCHAR, "replace(#1, #2, #3)", a.text(0), a.text(1), TextValues.of(a.or(2, EMPTY)))),
            define("REGEXP_REPLACE", 3, 4, a -> RegexFunctions.replace(a.at(0), a.at(1), a.at(2), a.or(3, EMPTY))),
            define("REGEXP_LIKE", 2, 3, a -> RegexFunctions.like(a.at(0), a.at(1), a.or(2, EMPTY))),
            define("SPLIT", 2, 2, a -> RegexFunctions.split(a.at(0), a.at(1))),
            define("LOCATE", 2, 3, a -> TextFunctions.locate(a.at(0), a.at(1), a.or(2, ONE))),
            define("ABS", 1, 1, a -> NumberFunctions.abs(a.at(0))),
            define("CEIL", 1, 1, a -> NumberFunctions.toWhole("ceil", a.at(0))),
            define("FLOOR", 1, 1, a -> NumberFunctions.toWhole("floor", a.at(0))),
            define("ROUND", 1, 2, a -> NumberFunctions.round(a.at(0), a.or(1, ZERO))),
            define("MOD", 2, 2, a -> NumberFunctions.mod(a.at(0), a.at(1))),
            define("POWER", 2, 2, a -> sql(DOUBLE, "pow(#1, #2)", a.floating(0), a.floating(1))),
            define("SQRT", 1, 1, a -> sql(DOUBLE, "sqrt(#1)", a.floating(0))),
            define("SIGN", 1, 1, a -> NumberFunctions.sign(a.at(0))),
            define("CURRENT_DATE", 0, 0, a -> sql(DATE, "now()::DATE")),
            define("CURRENT_TIMESTAMP", 0, 0, a -> sql(TIMESTAMPTZ, "now()")),
            define("DATEADD", 2, 3, a -> DateFunctions.add(a.at(0), a.at(1), a.or(2, DAY))),
            define("DATEDIFF", 2, 3, a -> DateFunctions.difference(a.at(0), a.at(1), a.or(2, DAY))),
            define("DATE_TRUNC", 1, 2, a -> DateFunctions.truncate(a.at(0), a.or(1, DAY))),
            define("YEAR", 1, 1, a -> DateFields.extract("YEAR", a.at(0))),
            define("MONTH", 1, 1, a -> DateFields.extract("MONTH", a.at(0))),
            define("DAY_OF_MONTH", 1, 1, a -> DateFields.extract("DAY", a.at(0))),
            define("HOUR", 1, 1, a -> DateFields.extract("HOUR", a.at(0))),
            define("FORMATDATETIME", 2, 2, a -> DateFormatting.format(a.at(0), a.at(1))),
            define("TO_DATE", 2, 2, a -> DateParsing.parse(a.at(0), a.at(1))),
            define("FROM_UNIXTIME", 2, 3, a -> DateFunctions.fromUnixTime(a.at(0), a.at(1), a.or(2, UTC))),
            define("COALESCE", 1, MANY, a -> Conditions.coalesce(a.from(0))),
            define("IFNULL", 2, 2, a -> Conditions.coalesce(a.from(0))),
            define("NULLIF", 2, 2, a -> Conditions.nullIf(a.at(0), a.at(1))),
            define("ARRAY", 0, MANY, a -> Containers.array(a.from(0))),
            define("MAP", 0, MANY, a -> Containers.map(a.from(0))));

    private static final Set<String> FILL_IN_NULL = Set.of("COALESCE", "IFNULL");
    private static final Set<String> AGGREGATES = Set.of("COUNT", "SUM", "AVG", "MIN", "MAX");

    record Definition(String name, int fewest, int most, Function<Given, Value> body) {
        Term call(List<Term> arguments) {
            if (arguments.size() < fewest || arguments.size() > most) {
                throw Refusal.invalid(
                        "calls " + name + " with " + Names.counted(arguments.size(), "argument") + ". Give it " + fewest
                                + (most == fewest ? "" : most == MANY ? " or more" : " or " + most) + ".");
            }
            return columns -> {
                Given given =
                        new Given(Term.all(arguments, FILL_IN_NULL.contains(name) ? columns.absentAsNull() : columns));
                try {
                    return body.apply(given);
                } catch (Refusal refusal) {
                    throw refusal.in(name);
                }
            };
        }
    }

    /** The arguments of one call. */
    record Given(List<Value> values) {
        Value at(int index) {
            return values.get(index);
        }

        Value or(int index, Value absent) {
            return index < values.size() ? at(index) : absent;
        }

        List<Value> from(int index) {
            return values.subList(index, values.size());
        }

        Value text(int index) {
            return TextValues.of(at(index));
        }

        Value floating(int index) {
            return Numbers.toDouble(at(index));
        }
    }

    private Functions() {}

    static List<String> names() {
        return TABLE.stream().map(Definition::name).toList();
    }

    static Definition named(String written) {
        if (AGGREGATES.contains(written.toUpperCase(Locale.ROOT))) {
            throw Refusal.notInZeta("the aggregate " + written);
        }
        return TABLE.stream()
                .filter(function -> function.name().equalsIgnoreCase(written))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid("calls " + written + ", which is not among the Zeta functions here."
                        + Names.suggestion(written, names()) + " For DuckDB's functions, use engine=duckdb."));
    }

    private static Definition define(String name, int fewest, int most, Function<Given, Value> body) {
        return new Definition(name, fewest, most, body);
    }
}
