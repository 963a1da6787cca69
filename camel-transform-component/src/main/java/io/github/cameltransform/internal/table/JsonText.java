package io.github.cameltransform.internal.table;

import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import io.github.cameltransform.internal.sql.Leaves;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Quote;
import java.util.List;
import java.util.function.UnaryOperator;

/** SQL that spells a value of any type as JSON. DuckDB's own writer would pass a decimal through a double, and write NaN. */
public final class JsonText {
    private JsonText() {}

    /** NULL stays NULL. */
    public static String of(String value, SqlType type) {
        if (type instanceof SqlType.ListOf list) {
            return joined("[", Leaves.eachElement(value, item -> orNull(item, list.element())), "]");
        }
        if (type instanceof SqlType.MapOf map) {
            return joined(
                    "{",
                    Leaves.eachElement(
                            "map_entries(" + value + ")",
                            entry -> quoted(LeafText.of(Leaves.field(entry, "key"), map.key())) + " || ':' || "
                                    + orNull(Leaves.field(entry, "value"), map.value())),
                    "}");
        }
        if (type instanceof SqlType.Struct struct) {
            return "case when " + value + " is not null then "
                    + object(struct.fields(), name -> Leaves.field(value, name)) + " end";
        }
        String text = LeafText.of(value, type);
        if (type.isFloating()) {
            return "case when isfinite(%s) then %s else %s end".formatted(value, text, quoted(text));
        }
        return type.isNumeric() || type.equals(SqlType.BOOLEAN) || type.equals(SqlType.JSON) ? text : quoted(text);
    }

    public static String ofRow(List<SqlType.Field> columns) {
        return object(columns, Quote::identifier);
    }

    private static String object(List<SqlType.Field> fields, UnaryOperator<String> valueOf) {
        return fields.stream()
                .map(field -> literal(TextNode.valueOf(field.name()) + ":") + ", "
                        + orNull(valueOf.apply(field.name()), field.type()))
                .collect(joining(", ',', ", "concat('{', ", ", '}')"));
    }

    private static String orNull(String value, SqlType type) {
        return "coalesce(" + of(value, type) + ", 'null')";
    }

    private static String quoted(String text) {
        return "to_json(" + text + ")::varchar";
    }

    // The aggregate of an empty list is NULL, so there is always one more item, whose comma is then cut.
    private static String joined(String open, String items, String close) {
        return "'%s' || left(list_aggregate(%s || [''], 'string_agg', ','), -1) || '%s'".formatted(open, items, close);
    }
}
