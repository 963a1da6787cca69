package io.github.cameltransform.internal.zeta;

import static io.github.cameltransform.internal.support.Quote.literal;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Respells a Java regular expression for RE2, which DuckDB uses, and refuses what RE2 cannot do. */
final class JavaRegex {
    private static final Pattern PIECE = Pattern.compile(
            "\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPx]\\{[^}]*+}|\\\\u\\p{XDigit}{4}|\\\\.|\\[\\^?]?|\\(\\?(?:<?[=!]|[<>]|[a-zA-Z-]++)|[*+?}]\\+|&&|.",
            Pattern.DOTALL);
    private static final Pattern NEVER = Pattern.compile("\\\\[1-9kGRXZhHvVNce]");
    private static final Pattern NOT_OUTSIDE_A_CLASS = Pattern.compile("\\(\\?(<?[=!]|>|.*[duxU].*)|[*+?}]\\+");
    private static final Pattern POSIX_CLASS = Pattern.compile(
            "\\\\([pP])\\{(Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)}");
    private static final Pattern REPLACEMENT_PIECE = Pattern.compile("\\\\.?|\\$(\\d?)(\\d?)", Pattern.DOTALL);

    private JavaRegex() {}

    static String toRe2(String regex) {
        compile(regex);
        StringBuilder re2 = new StringBuilder();
        boolean inClass = false;
        for (Matcher match = PIECE.matcher(regex); match.find(); ) {
            String piece = match.group();
            if (NEVER.matcher(piece).matches()
                    || (inClass
                            ? piece.equals("&&") || piece.startsWith("[")
                            : NOT_OUTSIDE_A_CLASS.matcher(piece).matches())) {
                throw Refusal.invalid(
                        "has " + piece + " in the regular expression " + literal(regex) + ". Write it without"
                                + " look-around, back references, possessive quantifiers, nested classes and the escapes that RE2 lacks.");
            }
            re2.append(respell(piece, inClass));
            inClass = piece.startsWith("[") || (inClass && !piece.equals("]"));
        }
        return re2.toString();
    }

    static void checkReplacement(String regex, String replacement) {
        int groups = compile(regex).matcher("").groupCount();
        for (Matcher piece = REPLACEMENT_PIECE.matcher(replacement); piece.find(); ) {
            boolean sound = piece.group(1) == null
                    ? piece.group().length() > 1
                    : !piece.group(1).isEmpty()
                            && Integer.parseInt(piece.group(1)) <= groups
                            // Java reads a second digit too if there is such a group.
                            && (piece.group(2).isEmpty()
                                    || Integer.parseInt(piece.group().substring(1)) > groups);
            if (!sound) {
                throw Refusal.invalid(
                        "has " + piece.group() + " in the replacement " + literal(replacement) + ". Write $0 to $"
                                + Math.min(groups, 9) + " for a group, \\$ for a dollar and \\\\ for a backslash.");
            }
        }
    }

    private static String respell(String piece, boolean inClass) {
        Matcher posix = POSIX_CLASS.matcher(piece);
        if (posix.matches()) {
            String named =
                    (posix.group(1).equals("P") ? "[:^" : "[:") + posix.group(2).toLowerCase(Locale.ROOT) + ":]";
            return inClass ? named : "[" + named + "]";
        }
        if (piece.startsWith("\\u")) {
            return "\\x{" + piece.substring(2) + "}";
        }
        return piece.equals("(?<") && !inClass ? "(?P<" : piece;
    }

    private static Pattern compile(String regex) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw Refusal.invalid("has the malformed regular expression " + literal(regex) + ": " + e.getDescription()
                    + ". Put a backslash before a character that stands for itself.");
        }
    }
}
