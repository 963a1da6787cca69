package io.github.cameltransform.internal.support;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Collection;

/** The one way in which anybody's text gets into SQL that we write. */
public final class Quote {
    private Quote() {}

    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    public static String literal(Path path) {
        return literal(path.toString());
    }

    public static String list(Collection<String> texts) {
        return texts.stream().map(Quote::literal).collect(joining(", ", "[", "]"));
    }
}
