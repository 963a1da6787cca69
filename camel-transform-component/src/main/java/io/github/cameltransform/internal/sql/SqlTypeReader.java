package io.github.cameltransform.internal.sql;

import java.util.ArrayList;
import java.util.List;

/** Reads a type as DuckDB spells it. The text is DuckDB's own, so it is well formed. */
final class SqlTypeReader {
    private final String text;
    private int at;

    SqlTypeReader(String text) {
        this.text = text;
    }

    SqlType type() {
        SqlType type = withoutBrackets();
        while (skip("[")) {
            at = text.indexOf(']', at) + 1;
            type = new SqlType.ListOf(type);
        }
        return type;
    }

    private SqlType withoutBrackets() {
        if (skip("STRUCT(")) {
            List<SqlType.Field> fields = new ArrayList<>();
            do {
                fields.add(new SqlType.Field(fieldName(), type()));
            } while (skip(", "));
            skip(")");
            return new SqlType.Struct(List.copyOf(fields));
        }
        if (skip("MAP(")) {
            SqlType key = type();
            skip(", ");
            SqlType value = type();
            skip(")");
            return new SqlType.MapOf(key, value);
        }
        String name = upTo(",)[");
        if (!name.startsWith("DECIMAL(")) {
            return new SqlType.Scalar(name);
        }
        String[] parts = name.split("[(,)]", -1);
        return new SqlType.Decimal(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
    }

    private String fieldName() {
        String name = upTo(" ");
        skip(" ");
        return name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
    }

    /** The text up to one of the characters, outside quotes and round brackets. */
    private String upTo(String ends) {
        int start = at;
        for (int depth = 0; at < text.length() && (depth > 0 || ends.indexOf(text.charAt(at)) < 0); at++) {
            char c = text.charAt(at);
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
            if (c == '"' || c == '\'') {
                at = text.indexOf(c, at + 1);
            }
        }
        return text.substring(start, at);
    }

    private boolean skip(String expected) {
        boolean found = text.startsWith(expected, at);
        at += found ? expected.length() : 0;
        return found;
    }
}
