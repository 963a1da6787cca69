package io.github.cameltransform.internal.table;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.internal.sql.SqlType;
import java.util.Optional;

/** The SQL that gives one column its declared type, its place in the order, and its spelling in text. */
final class ColumnSql {
    /** Marks the errors that we raise on a value: the column's index and the value follow. */
    static final String BAD_VALUE = "value outside the declared type of column ";

    /** DuckDB's JSON also takes NaN, Infinity and a trailing comma. This finds them outside strings. */
    private static final String LAX_JSON = "^(?:\"(?:\\\\.|[^\"\\\\])*\"|[^\"])*?(?:(?i:nan|inf)|,\\s*[\\]}])";

    private static final String FORMULA_START = "=+-@\t\r";

    private final Contract.Bound column;
    private final int index;
    private final String value;

    ColumnSql(Contract.Bound column, int index) {
        this.column = column;
        this.index = index;
        this.value = identifier(column.name());
    }

    /** From the last step's column to the table's. It goes by position, since a step may repeat a name that is not declared. */
    String narrowed() {
        if (column.isOnlyNull()) {
            return "null::" + column.finishedType() + " as " + value;
        }
        String returned = "#" + column.position();
        return switch (column.type()) {
                    case STRING, DECIMAL, BOOLEAN -> returned;
                    case INTEGER -> returned + "::bigint";
                    // NaN has a sign and a payload, which no sort would put in order.
                    case FLOAT -> "case when isnan(%1$s) then 'nan'::double else %1$s::double end".formatted(returned);
                    case DATE ->
                        unless(returned + " not between date '0001-01-01' and date '9999-12-31'", returned, returned);
                    case TIMESTAMP ->
                        unless(
                                returned
                                        + " not between timestamptz '0001-01-01 00:00:00+00' and timestamptz '9999-12-31 23:59:59.999999+00'",
                                returned,
                                returned);
                    case JSON ->
                        json("(" + (type().isNested() ? "(" + JsonText.of(returned, type()) + ")" : returned)
                                + "::varchar collate \"binary\")");
                }
                + " as " + value;
    }

    String sortKey() {
        return value + (column.type() == ColumnType.STRING ? " collate \"binary\"" : "") + " asc nulls last";
    }

    /** Zero and minus zero tie in a sort, but are spelled differently. */
    Optional<String> tiebreak() {
        return column.type() == ColumnType.FLOAT ? Optional.of("signbit(" + value + ") desc") : Optional.empty();
    }

    /** The value for DuckDB's CSV writer, which spells the other types as we want them. */
    String csvCell(char decimalSeparator) {
        return csvValue(decimalSeparator) + " as " + value;
    }

    /** As {@link #csvCell}, with an apostrophe before a name or a text that a spreadsheet would take for a formula. */
    String spreadsheetSafeCell(char decimalSeparator) {
        String name = (FORMULA_START.indexOf(column.name().charAt(0)) >= 0 ? "'" : "") + column.name();
        String cell = column.type() == ColumnType.STRING
                ? "case when %1$s <> '' and contains(%2$s, %1$s[1]) then %3$s || %1$s else %1$s end"
                        .formatted(value, literal(FORMULA_START), literal("'"))
                : csvValue(decimalSeparator);
        return cell + " as " + identifier(name);
    }

    String csvValue(char decimalSeparator) {
        boolean hasFraction = column.type() == ColumnType.DECIMAL || column.type() == ColumnType.FLOAT;
        return hasFraction && decimalSeparator != '.'
                ? "replace((" + csvValue() + ")::varchar, '.', " + literal(String.valueOf(decimalSeparator)) + ")"
                : csvValue();
    }

    private SqlType type() {
        return SqlType.parse(column.engineType());
    }

    private String csvValue() {
        return switch (column.type()) {
            case STRING, INTEGER, BOOLEAN, DATE, JSON -> value;
            case DECIMAL -> decimal();
            case FLOAT -> floatOr(value, "NaN", "Infinity", "-Infinity");
            case TIMESTAMP -> timestamp();
        };
    }

    /** The text of {@code "name":value}. DuckDB's own JSON writer would respell decimals. */
    String jsonMember() {
        String text = switch (column.type()) {
            case STRING -> "to_json(" + value + ")::varchar";
            case INTEGER, BOOLEAN -> value + "::varchar";
            case DECIMAL -> decimal() + "::varchar";
            case FLOAT -> floatOr(value, "\"NaN\"", "\"Infinity\"", "\"-Infinity\"");
            case DATE -> "'\"' || " + value + "::varchar || '\"'";
            case TIMESTAMP -> "'\"' || " + timestamp() + " || '\"'";
            // In valid JSON a line break can only be white space.
            case JSON -> "translate(" + value + "::varchar, chr(10) || chr(13), '  ')";
        };
        return literal(JsonNodeFactory.instance.textNode(column.name()) + ":") + ", coalesce(" + text + ", 'null')";
    }

    private String json(String text) {
        return unless(
                "not json_valid(" + text + ") or regexp_matches(" + text + ", " + literal(LAX_JSON) + ")",
                text,
                text + "::json");
    }

    private String unless(String bad, String shown, String good) {
        return "case when " + bad + " then error(" + literal(BAD_VALUE + index + ": ") + " || left(" + shown
                + "::varchar, 80)) else " + good + " end";
    }

    private String decimal() {
        return type().isFraction() ? LeafText.of(value, type()) : value;
    }

    static String floatOr(String value, String nan, String infinity, String minusInfinity) {
        return "case when isnan(%1$s) then %2$s when not isinf(%1$s) then %1$s::varchar when %1$s > 0 then %3$s when %1$s < 0 then %4$s end"
                .formatted(value, literal(nan), literal(infinity), literal(minusInfinity));
    }

    // By way of the epoch, which is far quicker than ICU's calendar.
    private String timestamp() {
        return "replace(make_timestamp(epoch_us(" + value + "))::varchar, ' ', 'T') || 'Z'";
    }
}
