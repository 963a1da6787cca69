package io.github.cameltransform.internal.sandbox;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import static io.github.cameltransform.internal.support.Quote.literal;
/**
 * What a sandbox may read.
 *
 * @param files real paths. DuckDB cannot take them back, so a sandbox that has any serves one run only
 * @param texts by their names, for {@link #readText}
 */
public record Grant(Set<Path> files, Map<String, String> texts) {
    public static final Grant NOTHING = new Grant(Set.of(), Map.of());

    /** Users' functions start with a letter. */
    static final String FUNCTION = "_granted";

    public static Grant of(Path file) {
        return new Grant(Set.of(file), Map.of());
    }

    public static Grant of(String name, String text) {
        return new Grant(Set.of(), Map.of(name, text));
    }

    public static Grant ofAll(Collection<Grant> grants) {
        Set<Path> files = new HashSet<>();
        Map<String, String> texts = new HashMap<>();
        for (Grant grant : grants) {
            files.addAll(grant.files());
            texts.putAll(grant.texts());
        }
        return new Grant(files, texts);
    }

    /** SQL for a text. DuckDB plans without seeing it, so the plan is the same for all, and can be kept. */
    public static String readText(String name) {
        return FUNCTION + "(" + literal(name) + ")";
    }
}
