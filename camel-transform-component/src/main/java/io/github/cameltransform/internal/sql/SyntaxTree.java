package io.github.cameltransform.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.List;

/** Reads the JSON that {@code json_serialize_sql} gives. */
public final class SyntaxTree {
    private SyntaxTree() {}

    /** The kind of a query, a relation or a modifier. */
    public static String type(JsonNode node) {
        return node.path("type").asText();
    }

    /** The class of an expression; empty for any other node. */
    public static String expressionClass(JsonNode node) {
        return node.path("class").asText();
    }

    public static boolean isQuery(JsonNode node) {
        return type(node).endsWith("_NODE");
    }

    public static boolean isCall(JsonNode node) {
        return expressionClass(node).equals("FUNCTION") || expressionClass(node).equals("WINDOW");
    }

    public static String functionName(JsonNode call) {
        return Names.key(call.path("function_name").asText());
    }

    /** The parts of a relation's or a function's name, the qualifiers first. */
    public static List<String> qualifiedName(JsonNode node) {
        return texts(node.path("qualified_name").path("path"));
    }

    public static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    /** Every object at or below the node, parents first. */
    public static List<JsonNode> descendants(JsonNode node) {
        List<JsonNode> found = new ArrayList<>();
        collect(node, found);
        return found;
    }

    /** The relations that stand directly in a query, a join or a pivot. */
    static List<JsonNode> relationsIn(JsonNode node) {
        return switch (type(node)) {
            case "SELECT_NODE" -> List.of(node.path("from_table"));
            case "JOIN" -> List.of(node.path("left"), node.path("right"));
            case "PIVOT" -> List.of(node.path("source"));
            default -> List.of();
        };
    }

    private static void collect(JsonNode node, List<JsonNode> found) {
        if (node.isObject()) {
            found.add(node);
        }
        for (JsonNode child : node) {
            collect(child, found);
        }
    }
}
