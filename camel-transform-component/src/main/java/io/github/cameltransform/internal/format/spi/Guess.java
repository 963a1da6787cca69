package io.github.cameltransform.internal.format.spi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.support.Json;
import java.util.List;
import java.util.stream.Stream;

/**
 * What {@code init} finds out about a file before it reads the rows. It is all written into the recipe.
 *
 * @param members of a source, as a recipe spells them: {@code {"format": "fixed", "fixed": {"skip": 1}}}
 * @param notes sentences for the recipe's heading, which say what is left out of the file
 */
public record Guess(ObjectNode members, List<String> notes) {
    public static Guess nothing() {
        return new Guess(Json.object(), List.of());
    }

    /** Options in the member that a format has to itself, such as {@code json}. */
    public static Guess of(String member, ObjectNode options, List<String> notes) {
        return new Guess(options.isEmpty() ? Json.object() : Json.object().set(member, options), notes);
    }

    /** With what a later guess adds. An option that is here already keeps its value. */
    public Guess and(Guess later) {
        ObjectNode all = members.deepCopy();
        later.members.forEachEntry((name, value) -> {
            if (all.get(name) instanceof ObjectNode options) {
                value.forEachEntry(options::putIfAbsent);
            } else {
                all.putIfAbsent(name, value.deepCopy());
            }
        });
        return new Guess(
                all, Stream.concat(notes.stream(), later.notes.stream()).toList());
    }
}
