package io.github.cameltransform.internal.format.values;

import static io.github.cameltransform.internal.support.Quote.literal;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Texts;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An array, a map or a struct, written as JSON. Each part must fit. A member that a struct does not list is left out. */
final class NestedType implements ValueType {
    private final SqlType type;
    private final Spelling spelling;
    private final Optional<DateFormat> format;
    private final Map<SqlType, ValueType> leaves = new ConcurrentHashMap<>();

    /** Its message follows the value of the whole cell. */
    private static final class Misfit extends Exception {
        private static final long serialVersionUID = 1;

        Misfit(String words) {
            super(words, null, false, false);
        }
    }

    NestedType(SqlType type, Spelling spelling, Optional<DateFormat> format) {
        this.type = type;
        this.spelling = spelling;
        this.format = format;
    }

    @Override
    public SqlType type() {
        return type;
    }

    @Override
    public @Nullable String normalized(Cell cell) {
        try {
            return withTextLeaves(cell).toString();
        } catch (Misfit misfit) {
            return null;
        }
    }

    @Override
    public String misfit(Cell cell) {
        try {
            throw new IllegalArgumentException(withTextLeaves(cell) + " fits");
        } catch (Misfit misfit) {
            return String.valueOf(misfit.getMessage());
        }
    }

    @Override
    public String cast(String text) {
        return "from_json(" + text + ", "
                + literal(Json.text(type.withLeaves(leaf -> SqlType.VARCHAR).sql())) + ")::" + type.sql();
    }

    @Override
    public boolean isCastable(CharSequence text) {
        return false;
    }

    private JsonNode withTextLeaves(Cell cell) throws Misfit {
        try (JsonParser json = Json.MAPPER.createParser(cell.text())) {
            json.nextToken();
            JsonNode value = value(json, type);
            if (json.nextToken() == null) {
                return value;
            }
        } catch (IOException notJson) {
            // The same words serve.
        }
        throw new Misfit("is not " + shape(type));
    }

    private JsonNode value(JsonParser json, SqlType wanted) throws IOException, Misfit {
        JsonToken token = json.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return NullNode.getInstance();
        } else if (token == JsonToken.START_ARRAY && wanted instanceof SqlType.ListOf list) {
            ArrayNode items = Json.MAPPER.createArrayNode();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(json, list.element()));
            }
            return items;
        } else if (token == JsonToken.START_OBJECT
                && (wanted instanceof SqlType.MapOf || wanted instanceof SqlType.Struct)) {
            return members(json, wanted);
        } else if (token == null || wanted.isNested()) {
            throw new Misfit((wanted.equals(type) ? "is not " : "has a part that is not ") + shape(wanted));
        }
        String text = token.isStructStart() ? Json.MAPPER.readTree(json).toString() : json.getText();
        return TextNode.valueOf(leaf(new Cell(token.isNumeric() ? Cell.Kind.NUMBER : Cell.Kind.STRING, text), wanted));
    }

    private ObjectNode members(JsonParser json, SqlType wanted) throws IOException, Misfit {
        ObjectNode members = Json.object();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            Optional<SqlType.Field> field = wanted instanceof SqlType.MapOf map
                    ? Optional.of(new SqlType.Field(key(key, map.key()), map.value()))
                    : SqlType.Field.find(((SqlType.Struct) wanted).fields(), key);
            if (field.isEmpty()) {
                json.skipChildren();
            } else if (members.replace(
                            field.get().name(), value(json, field.get().type()))
                    != null) {
                throw new Misfit("has the key " + Cell.quoted(key) + " twice");
            }
        }
        return members;
    }

    /** In one spelling for each value, so that 1 and 01 are seen to be the same. */
    private String key(String key, SqlType wanted) throws Misfit {
        String text = leaf(new Cell(Cell.Kind.STRING, key), wanted);
        if (!wanted.isNumeric()) {
            return text;
        } else if (Numeral.of(text, Spelling.PLAIN) == null) {
            throw new Misfit("has the key " + Cell.quoted(key) + ", which is not a finite number");
        }
        return new BigDecimal(text).stripTrailingZeros().toPlainString();
    }

    private String leaf(Cell cell, SqlType wanted) throws Misfit {
        ValueType leaf = leaves.computeIfAbsent(wanted, scalar -> ValueType.of(scalar, spelling, format));
        String text = leaf.normalized(cell);
        if (text == null) {
            throw new Misfit("holds " + Cell.quoted(cell.text()) + ", which " + leaf.misfit(cell));
        } else if (Texts.hasLoneSurrogate(text)) {
            throw new Misfit("holds half of a surrogate pair");
        }
        // Within a nested value, DuckDB casts text to bytes by its escapes.
        return wanted.equals(SqlType.BLOB) ? HexFormat.of().withPrefix("\\x").formatHex(text.getBytes(UTF_8)) : text;
    }

    private static String shape(SqlType type) {
        return type instanceof SqlType.ListOf ? "a list such as [1, 2]" : "an object such as {\"a\": 1}";
    }
}
