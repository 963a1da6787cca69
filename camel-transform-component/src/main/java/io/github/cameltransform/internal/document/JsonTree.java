package io.github.cameltransform.internal.document;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Builds the tree of a JSON document from Jackson's tokens. */
record JsonTree(Document document, JsonParser parser) {

    static Node parse(Document document) {
        try (JsonParser parser = Json.MAPPER.createParser(document.text())) {
            JsonTree tree = new JsonTree(document, parser);
            parser.nextToken();
            Node root = tree.value(1);
            if (parser.nextToken() != null) {
                throw document.malformed("JSON", tree.position(), "there is more after the closing brace. Remove it.");
            }
            return root;
        } catch (JsonProcessingException e) {
            String cause = Json.plainWords(e);
            throw document.malformed("JSON", position(requireNonNullElse(e.getLocation(), JsonLocation.NA)), cause);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Node value(int depth) throws IOException {
        Position position = position();
        return switch (parser.currentToken()) {
            case START_OBJECT -> mapping(depth, position);
            case START_ARRAY -> sequence(depth, position);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Node.Scalar(Node.Kind.NUMBER, parser.getText(), position);
            case VALUE_TRUE, VALUE_FALSE -> new Node.Scalar(Node.Kind.BOOLEAN, parser.getText(), position);
            case VALUE_NULL -> new Node.Scalar(Node.Kind.NULL, "", position);
            default -> new Node.Scalar(Node.Kind.TEXT, parser.getText(), position);
        };
    }

    private Node mapping(int depth, Position position) throws IOException {
        document.requireDepth(depth, position);
        List<Node.Entry> entries = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String key = parser.currentName();
            Position keyPosition = position();
            parser.nextToken();
            entries.add(new Node.Entry(key, keyPosition, value(depth + 1)));
        }
        return new Node.Mapping(entries, position);
    }

    private Node sequence(int depth, Position position) throws IOException {
        document.requireDepth(depth, position);
        List<Node> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(depth + 1));
        }
        return new Node.Sequence(items, position);
    }

    private Position position() {
        return position(parser.currentTokenLocation());
    }

    private static Position position(JsonLocation location) {
        return new Position(Math.max(1, location.getLineNr()), Math.max(1, location.getColumnNr()));
    }
}
