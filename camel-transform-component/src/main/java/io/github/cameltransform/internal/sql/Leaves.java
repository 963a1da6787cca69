package io.github.cameltransform.internal.sql;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** SQL that changes each scalar inside a nested value, and keeps the nesting. */
public final class Leaves {

    /** The SQL for one scalar of a type. It may name the value more than once. */
    public interface Change {
        String of(String value, SqlType type);
    }

    private Leaves() {}

    /** The value must be cheap to name twice, as a column is. */
    public static String map(String value, SqlType type, Change change) {
        if (type instanceof SqlType.ListOf list) {
            return eachElement(value, element -> map(element, list.element(), change));
        }
        if (type instanceof SqlType.MapOf map) {
            return eachEntry(
                    value,
                    key -> map.key().isNested() ? key + "::varchar" : change.of(key, map.key()),
                    entry -> map(entry, map.value(), change));
        }
        if (type instanceof SqlType.Struct struct) {
            return struct(value, struct.fields(), field -> map(field(value, field.name()), field.type(), change));
        }
        return change.of(value, type);
    }

    // An inner lambda's e hides the outer one, which it has no use for.
    public static String eachElement(String list, UnaryOperator<String> element) {
        return "list_transform(" + list + ", lambda e: " + element.apply("e") + ")";
    }

    public static String eachEntry(String map, UnaryOperator<String> key, UnaryOperator<String> value) {
        return "map(" + eachElement("map_keys(" + map + ")", key) + ", " + eachElement("map_values(" + map + ")", value)
                + ")";
    }

    /** A struct of these fields, which is NULL where the original is. */
    public static String struct(String original, List<SqlType.Field> fields, Function<SqlType.Field, String> value) {
        return fields.stream()
                .map(field -> identifier(field.name()) + " := " + value.apply(field))
                .collect(joining(", ", "case when " + original + " is not null then struct_pack(", ") end"));
    }

    public static String field(String struct, String name) {
        return "struct_extract(" + struct + ", " + literal(name) + ")";
    }
}
