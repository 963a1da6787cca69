package io.github.cameltransform.internal.source;

import static io.github.cameltransform.internal.support.Quote.literal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.cameltransform.internal.recipe.CsvOptions;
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
        SqlType type = parts > MAX_PARTS ? SqlType.JSON : root.type();
        return type.isNested()
                ? "from_json(" + column + ", "
                        + literal(TextNode.valueOf(type.sql()).toString()) + ")"
                : column + "::json";
    }

    private final class Part {
        private final int depth;
        private final NumberEvidence numbers = new NumberEvidence(CsvOptions.Spelling.PLAIN);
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

        SqlType type() {
            return switch (kind) {
                case UNSEEN, STRING -> SqlType.VARCHAR;
                case BOOLEAN -> SqlType.BOOLEAN;
                case NUMBER -> numbers.type().<SqlType>map(SqlType.Scalar::new).orElse(SqlType.JSON);
                case ARRAY ->
                    new SqlType.ListOf(children.values().stream()
                            .findFirst()
                            .map(Part::type)
                            .orElse(SqlType.VARCHAR));
                case OBJECT -> struct();
                case MIXED -> SqlType.JSON;
            };
        }

        private SqlType struct() {
            List<String> names = List.copyOf(children.keySet());
            if (names.isEmpty()
                    || !Names.repeated(names).isEmpty()
                    || names.stream().anyMatch(name -> name.isEmpty() || !Texts.isStorable(name))) {
                return SqlType.JSON;
            }
            return new SqlType.Struct(children.entrySet().stream()
                    .map(child ->
                            new SqlType.Field(child.getKey(), child.getValue().type()))
                    .toList());
        }
    }
}
