package io.github.cameltransform.internal.zeta;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A word, literal or symbol of a query, and its offset there. */
record Token(Kind kind, String text, int offset) {
    enum Kind {
        BLANK("[\\s\\p{Z}\\uFEFF]++|--[^\\r\\n]*+|/\\*.*?\\*/"),
        TEXT("'(?:[^']++|'')*+'"),
        QUOTED("`(?:[^`]++|``)++`|\"(?:[^\"]++|\"\")++\""),
        NUMBER("(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?+(?![\\p{L}_$])"),
        WORD("[\\p{L}\\p{N}\\p{M}_$]++"),
        SYMBOL("::|\\|\\||<=|>=|<>|!=|[-+*%=<>(),.;]|/(?![/*])"),
        /** An unclosed quote or comment, or a character that means nothing here. */
        STRAY("['`\"].*+|/\\*.*+|.");

        private final String pattern;

        Kind(String pattern) {
            this.pattern = pattern;
        }
    }

    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final Pattern ANY =
            Pattern.compile(KINDS.stream().map(kind -> "(" + kind.pattern + ")").collect(joining("|")), Pattern.DOTALL);

    /** All but blanks and comments. */
    static List<Token> scan(String text) {
        List<Token> tokens = new ArrayList<>();
        for (Matcher match = ANY.matcher(text); match.find(); ) {
            int group = 1;
            while (match.start(group) < 0) {
                group++;
            }
            if (KINDS.get(group - 1) != Kind.BLANK) {
                tokens.add(new Token(KINDS.get(group - 1), match.group(), match.start()));
            }
        }
        return tokens;
    }

    /** The text in the case in which keywords are compared. */
    String upper() {
        return text.toUpperCase(Locale.ROOT);
    }

    /** The text without its quotes. */
    String content() {
        if (kind != Kind.TEXT && kind != Kind.QUOTED) {
            return text;
        }
        String quote = text.substring(0, 1);
        return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }
}
