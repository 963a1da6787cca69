package io.github.cameltransform.internal.sql;

import static io.github.cameltransform.internal.support.Quote.literal;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.internal.support.Names;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The {@code $name} references in a SELECT. The driver cannot bind a named parameter, so each is respelled to read a
 * variable of the sandbox. Only the name is ever in the text.
 */
final class Parameters {
    /** The bytes of one reference, and what stands in their place. */
    private record Edit(int start, int length, String replacement) {
        int growth() {
            return replacement.getBytes(UTF_8).length - length;
        }
    }

    private final List<Edit> edits;

    Parameters(JsonNode tree) {
        // DuckDB copies an expression that some syntax uses twice.
        Map<Integer, Edit> byPlace = new TreeMap<>();
        for (JsonNode node : SyntaxTree.descendants(tree)) {
            if (SyntaxTree.expressionClass(node).equals("PARAMETER") && node.has("query_location_length")) {
                Edit edit = new Edit(
                        node.path("query_location").asInt(),
                        node.path("query_location_length").asInt(),
                        " " + reference(node.path("identifier").asText()));
                byPlace.put(edit.start(), edit);
            }
        }
        this.edits = List.copyOf(byPlace.values());
    }

    static String reference(String name) {
        return "getvariable(" + literal(Names.key(name)) + ")";
    }

    String respell(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        ByteArrayOutputStream respelled = new ByteArrayOutputStream();
        int done = 0;
        for (Edit edit : edits) {
            respelled.write(bytes, done, edit.start() - done);
            respelled.writeBytes(edit.replacement().getBytes(UTF_8));
            done = edit.start() + edit.length();
        }
        respelled.write(bytes, done, bytes.length - done);
        return respelled.toString(UTF_8);
    }

    /** Where a byte of the respelled text stood as it was written. */
    int writtenOffset(int respelledOffset) {
        int offset = respelledOffset;
        for (Edit edit : edits) {
            if (offset < edit.start() + edit.length() + edit.growth()) {
                return Math.min(offset, edit.start());
            }
            offset -= edit.growth();
        }
        return offset;
    }
}
