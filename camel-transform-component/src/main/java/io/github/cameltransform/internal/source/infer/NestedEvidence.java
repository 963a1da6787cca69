package io.github.cameltransform.internal.source.infer;

import static io.github.cameltransform.internal.support.Quote.literal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.sql.JsonDigits;
import io.github.cameltransform.internal.sql.Leaves;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Infers the structs and lists of a column of JSON values. A part whose values disagree, or would lose anything, stays JSON. */
final class NestedEvidence {
    /** Past these, the keys are data rather than a shape. */
    private static final int MAX_PARTS = 1000;

    private static final int MAX_DEPTH = 20;

    private enum Kind {
        UNSEEN,
        NUMBER,
        STRING,
        BOOLEAN,
        ARRAY,
        OBJECT,
        MIXED
    }

    private final Part root = new Part(0);
    private int parts;

    void accept(String json) {
        if (root.kind == Kind.MIXED || parts > MAX_PARTS) {
            return;
        }
        try (JsonParser parser = Json.MAPPER.createParser(json)) {
            parser.nextToken();
            root.accept(parser);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** SQL that gives the column of JSON text its type. */
    String cast(String column) {
        SqlType type = type(SqlType.VARCHAR, SqlType.JSON);
        if (!type.isNested()) {
            return column + "::json";
        }
        if (type.equals(type.withLeaves(leaf -> leaf.equals(SqlType.JSON) ? SqlType.VARCHAR : leaf))) {
            return fromJson(column, type);
        }
        // A part that stays JSON would have its numbers respelled.
        String parsed = fromJson(
                JsonDigits.guarded(column),
                type.withLeaves(leaf -> leaf.equals(SqlType.JSON) ? leaf : SqlType.VARCHAR));
        return Leaves.eachElement(
                        "[" + parsed + "]",
                        whole -> Leaves.map(
                                whole, type, (value, leaf) -> JsonDigits.restored(value) + "::" + leaf.sql()))
                + "[1]";
    }

    /** The type with NULL for each part that has no value, if there is such a part. */
    Optional<SqlType> undecided() {
        SqlType open = type(SqlType.NULL, new SqlType.MapOf(SqlType.VARCHAR, SqlType.NULL));
        return open.equals(type(SqlType.VARCHAR, SqlType.JSON)) ? Optional.empty() : Optional.of(open);
    }

    private SqlType type(SqlType unseen, SqlType emptyObject) {
        return parts > MAX_PARTS ? SqlType.JSON : root.type(unseen, emptyObject);
    }

    private static String fromJson(String json, SqlType type) {
        return "from_json(" + json + ", " + literal(TextNode.valueOf(type.sql()).toString()) + ")";
    }

    private final class Part {
        private final int depth;
        private final NumberEvidence numbers = new NumberEvidence(Spelling.PLAIN);
        private final Map<String, Part> children = new LinkedHashMap<>();
        private Kind kind = Kind.UNSEEN;

        Part(int depth) {
            this.depth = depth;
            parts++;
        }

        void accept(JsonParser json) throws IOException {
            Kind seen = switch (json.currentToken()) {
                case VALUE_NULL -> kind;
                case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> numbers.accept(json.getText()) ? Kind.NUMBER : Kind.MIXED;
                case VALUE_STRING -> Kind.STRING;
                case START_ARRAY -> Kind.ARRAY;
                case START_OBJECT -> Kind.OBJECT;
                default -> Kind.BOOLEAN;
            };
            kind = (kind == Kind.UNSEEN || kind == seen) && depth <= MAX_DEPTH ? seen : Kind.MIXED;
            if (kind == Kind.MIXED || parts > MAX_PARTS || !json.currentToken().isStructStart()) {
                json.skipChildren();
                return;
            }
            Set<String> keys = new HashSet<>();
            boolean isObject = kind == Kind.OBJECT;
            while (!json.nextValue().isStructEnd()) {
                String key = isObject ? json.currentName() : "";
                kind = isObject && !keys.add(key) ? Kind.MIXED : kind;
                if (parts > MAX_PARTS) {
                    json.skipChildren();
                } else {
                    children.computeIfAbsent(key, added -> new Part(depth + 1)).accept(json);
                }
            }
        }

        SqlType type(SqlType unseen, SqlType emptyObject) {
            return switch (kind) {
                case UNSEEN -> unseen;
                case STRING -> SqlType.VARCHAR;
                case BOOLEAN -> SqlType.BOOLEAN;
                case NUMBER -> numbers.type().map(SqlType::parse).orElse(SqlType.JSON);
                case ARRAY ->
                    new SqlType.ListOf(children.values().stream()
                            .findFirst()
                            .map(element -> element.type(unseen, emptyObject))
                            .orElse(unseen));
                case OBJECT -> children.isEmpty() ? emptyObject : struct(unseen, emptyObject);
                case MIXED -> SqlType.JSON;
            };
        }

        private SqlType struct(SqlType unseen, SqlType emptyObject) {
            List<String> names = List.copyOf(children.keySet());
            if (!Names.repeated(names).isEmpty()
                    || names.stream().anyMatch(name -> name.isEmpty() || !Texts.isStorable(name))) {
                return SqlType.JSON;
            }
            return new SqlType.Struct(children.entrySet().stream()
                    .map(child ->
                            new SqlType.Field(child.getKey(), child.getValue().type(unseen, emptyObject)))
                    .toList());
        }
    }
}
