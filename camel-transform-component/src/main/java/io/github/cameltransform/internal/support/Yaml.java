package io.github.cameltransform.internal.support;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one way in which anybody's text gets into YAML that we write. */
public final class Yaml {
    /** What a reader would refuse, change or not show. */
    private static final Pattern UNSEEN = Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]");

    private static final Pattern PLAIN =
            Pattern.compile("(?!(?i:null|true|false|yes|no|on|off|y|n)$)[\\p{L}_][\\p{L}\\d_./-]*");

    private Yaml() {}

    /** Bare where every reader takes that for text. */
    public static String scalar(String text) {
        return PLAIN.matcher(text).matches() ? text : quoted(text);
    }

    /** On one line, with every character to be seen. */
    public static String quoted(String text) {
        return '"' + visible(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }

    /** With escapes for line breaks and the like, so that it can stand in a comment. */
    public static String visible(String text) {
        return UNSEEN.matcher(text)
                .replaceAll(
                        found -> Matcher.quoteReplacement(escape(found.group().codePointAt(0))));
    }

    /** Lines of text as the value of a member. */
    public static String block(List<String> lines, String indent) {
        if (lines.stream().noneMatch(UNSEEN.asPredicate())) {
            return lines.stream().map(line -> "\n" + indent + line).collect(joining("", "|", ""));
        }
        return lines.stream()
                .map(line -> quoted(line + "\n"))
                .map(line ->
                        "\\\n" + indent + line.substring(1, line.length() - 1).replaceFirst("^ ", "\\\\ "))
                .collect(joining("", "\"", "\""));
    }

    private static String escape(int character) {
        return switch (character) {
            case '\t' -> "\\t";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            default -> (Character.isBmpCodePoint(character) ? "\\u%04X" : "\\U%08X").formatted(character);
        };
    }
}
