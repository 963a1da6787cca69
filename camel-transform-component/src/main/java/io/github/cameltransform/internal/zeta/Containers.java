package io.github.cameltransform.internal.zeta;

import static io.github.cameltransform.internal.sql.SqlType.VARCHAR;
import static io.github.cameltransform.internal.zeta.Value.sql;

import io.github.cameltransform.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.List;

/** ARRAY and MAP. */
final class Containers {
    private Containers() {}

    static Value array(List<Value> elements) {
        List<Value> alike = CommonType.unify(elements);
        if (alike.isEmpty() || alike.get(0).isNull()) {
            // It is returned as an array of text, as in Zeta, but fits beside an array of any type.
            return sql(new SqlType.ListOf(SqlType.NULL), "list_value(#1)::VARCHAR[]", Value.join(alike, ", "));
        }
        return sql(new SqlType.ListOf(alike.get(0).type()), "list_value(#1)", Value.join(alike, ", "));
    }

    /** Keys become text, as in Zeta. A key that is NULL or comes twice fails the query. */
    static Value map(List<Value> arguments) {
        if (arguments.size() % 2 != 0) {
            throw Refusal.invalid("calls MAP with " + arguments.size() + " arguments. Write a value after each key.");
        }
        List<Value> keys = new ArrayList<>();
        List<Value> values = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i += 2) {
            keys.add(TextValues.of(arguments.get(i)));
            values.add(arguments.get(i + 1));
        }
        Value list = array(values);
        return sql(
                new SqlType.MapOf(VARCHAR, ((SqlType.ListOf) list.type()).element()), "map(#1, #2)", array(keys), list);
    }
}
