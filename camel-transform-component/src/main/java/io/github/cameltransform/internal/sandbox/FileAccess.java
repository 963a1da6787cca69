package io.github.cameltransform.internal.sandbox;

import static io.github.cameltransform.internal.support.Quote.literal;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What a sandbox may read.
 *
 * @param files real paths. DuckDB cannot take them back, so a sandbox that has any serves one run only
 * @param texts by their names, for {@link #readText}
 */
public record FileAccess(Set<Path> files, Map<String, String> texts) {
    public static final FileAccess NOTHING = new FileAccess(Set.of(), Map.of());

    /** Users' functions start with a letter. */
    static final String FUNCTION = "_granted";

    public static FileAccess of(Path file) {
        return new FileAccess(Set.of(file), Map.of());
    }

    public static FileAccess of(String name, String text) {
        return new FileAccess(Set.of(), Map.of(name, text));
    }

    public static FileAccess ofAll(Collection<FileAccess> parts) {
        Set<Path> files = new HashSet<>();
        Map<String, String> texts = new HashMap<>();
        for (FileAccess fileAccess : parts) {
            files.addAll(fileAccess.files());
            texts.putAll(fileAccess.texts());
        }
        return new FileAccess(files, texts);
    }

    /** SQL for a text. DuckDB plans without seeing it, so the plan is the same for all, and can be kept. */
    public static String readText(String name) {
        return FUNCTION + "(" + literal(name) + ")";
    }
}
