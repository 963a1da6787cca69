package io.github.cameltransform.internal.document;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.support.Names;
import java.util.HexFormat;

/** Writes a part of a document as JSON, with its numbers spelled as they were. */
final class NodeJson {
    private NodeJson() {}

    static String of(Node node) {
        if (node instanceof Node.Mapping mapping) {
            return mapping.entries().stream()
                    .map(entry -> quoted(entry.key()) + ":" + of(entry.value()))
                    .collect(joining(",", "{", "}"));
        }
        if (node instanceof Node.Sequence sequence) {
            return sequence.items().stream().map(NodeJson::of).collect(joining(",", "[", "]"));
        }
        Node.Scalar scalar = (Node.Scalar) node;
        return switch (scalar.kind()) {
            case TEXT -> quoted(scalar.text());
            case NUMBER -> scalar.text();
            case BOOLEAN -> Names.key(scalar.text());
            case NULL, NULL_WORD -> "null";
        };
    }

    // Surrogates are escaped, so that half of a pair reaches the reader that refuses it.
    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c == '"' || c == '\\' || Character.isSurrogate(c)) {
                json.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                json.append(c);
            }
        }
        return json.append('"').toString();
    }
}
