package io.github.cameltransform.internal.source.locate;

import io.github.cameltransform.internal.format.spi.SourceErrors;
import java.text.Normalizer;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A glob over the names in a zip. Java's own matches only paths, which not every name can be on every host. */
final class EntryPattern {
    private static final Pattern TOKEN = Pattern.compile("(?s)\\*\\*+/?|\\[!?[^]\\[\\\\&^]+]|\\{[^{}]*}|.");

    private EntryPattern() {}

    /** A glob without a slash matches in any folder. */
    static Predicate<String> of(String glob, SourceErrors errors) {
        try {
            Predicate<String> matches =
                    Pattern.compile(regex(normalized(glob)), Pattern.DOTALL).asMatchPredicate();
            return glob.contains("/") ? matches : name -> matches.test(name.substring(name.lastIndexOf('/') + 1));
        } catch (PatternSyntaxException e) {
            throw errors.invalid(
                    "has the entry " + glob + ", which is malformed: " + e.getDescription() + ". Mend it.");
        }
    }

    /** As a zip's names are. */
    static String normalized(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC).replace('\\', '/');
    }

    private static String regex(String glob) {
        return TOKEN.matcher(glob).replaceAll(token -> Matcher.quoteReplacement(regexOf(token)));
    }

    private static String regexOf(MatchResult match) {
        String token = match.group();
        if (token.startsWith("**")) {
            return token.endsWith("/") ? "(?:.*/)?" : ".*";
        } else if (token.startsWith("[") && token.length() > 1) {
            return token.replace("[!", "[^");
        } else if (token.startsWith("{") && token.length() > 1) {
            return Stream.of(token.substring(1, token.length() - 1).split(",", -1))
                    .map(EntryPattern::regex)
                    .collect(Collectors.joining("|", "(?:", ")"));
        }
        return token.equals("*") ? "[^/]*" : token.equals("?") ? "[^/]" : Pattern.quote(token);
    }
}
