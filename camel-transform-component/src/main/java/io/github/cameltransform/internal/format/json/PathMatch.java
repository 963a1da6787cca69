package io.github.cameltransform.internal.format.json;

import com.fasterxml.jackson.core.JsonToken;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One path as it is followed through a document, which tells in the end whether the document has it. */
final class PathMatch {
    private final JsonPath.Step[] steps;
    private final boolean[] tried;
    private final boolean[] taken;

    PathMatch(JsonPath path) {
        steps = path.steps().toArray(JsonPath.Step[]::new);
        tried = new boolean[steps.length];
        taken = new boolean[steps.length];
    }

    boolean endsAt(int depth) {
        return depth == steps.length;
    }

    /** The path has led to a value from which it goes on. */
    void arrive(int depth) {
        tried[depth] = true;
    }

    /** Whether the next step leads into a value that starts so. */
    boolean enters(int depth, JsonToken start) {
        boolean ofObject = steps[depth] instanceof JsonPath.Key || steps[depth] == JsonPath.Wildcard.VALUES;
        return start == (ofObject ? JsonToken.START_OBJECT : JsonToken.START_ARRAY);
    }

    /** Whether the next step takes this key of an object or, if there is no key, this item of an array. */
    boolean takes(int depth, @Nullable String key, long item) {
        JsonPath.Step step = steps[depth];
        boolean takes = key != null
                ? step == JsonPath.Wildcard.VALUES
                        || (step instanceof JsonPath.Key wanted && wanted.name().equals(key))
                : step == JsonPath.Wildcard.ITEMS || (step instanceof JsonPath.Index wanted && wanted.place() == item);
        taken[depth] |= takes;
        return takes;
    }

    /** There is nothing further here, which does not make the path wrong. Not so an empty object, where a key is wanted. */
    boolean acceptsEmpty(int depth, JsonToken start) {
        boolean accepts = enters(depth, start) && !(steps[depth] instanceof JsonPath.Key);
        taken[depth] |= accepts;
        return accepts;
    }

    void acceptNull(int depth) {
        taken[depth] = true;
    }

    /** Whether some step led nowhere, wherever it was tried. */
    boolean isLacking() {
        return IntStream.range(0, steps.length).anyMatch(depth -> tried[depth] && !taken[depth]);
    }
}
