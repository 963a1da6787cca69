package io.github.cameltransform.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A stretch of SQL that is cut up before DuckDB's parser sees the pieces: a list of statements, or a head that DuckDB
 * cannot serialise. Cutting decides nothing about safety.
 *
 * @param text with its comments blanked
 * @param masked the same with the insides of quotes replaced, character for character, so that a search finds only syntax
 * @param offset where it starts in the whole text
 */
public record Fragment(String text, String masked, int offset) {

    public static Fragment of(String sql) {
        SqlText scanned = SqlText.scan(sql);
        return new Fragment(scanned.plain(), scanned.masked(), 0).strip();
    }

    public boolean isEmpty() {
        return text.isEmpty();
    }

    /** Without the white space around it. */
    public Fragment part(int start, int end) {
        return new Fragment(text.substring(start, end), masked.substring(start, end), offset + start).strip();
    }

    public Fragment from(int start) {
        return part(start, text.length());
    }

    public Fragment group(Matcher matched, String name) {
        return part(matched.start(name), matched.end(name));
    }

    /** Those that are not empty. */
    public List<Fragment> statements() {
        List<Fragment> statements = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int end = masked.indexOf(';', start) < 0 ? text.length() : masked.indexOf(';', start);
            Optional.of(part(start, end)).filter(found -> !found.isEmpty()).ifPresent(statements::add);
            start = end + 1;
        }
        return statements;
    }

    /** The pieces between the commas that no bracket encloses. */
    public List<Fragment> items() {
        List<Fragment> items = new ArrayList<>();
        int start = 0;
        int depth = 0;
        for (int i = 0; i < masked.length(); i++) {
            depth += step(masked.charAt(i));
            if (depth == 0 && masked.charAt(i) == ',') {
                items.add(part(start, i));
                start = i + 1;
            }
        }
        if (!isEmpty()) {
            items.add(from(start));
        }
        return items;
    }

    /** The place of the bracket that closes the one at this place; -1 if none does. */
    public int closing(int opening) {
        int depth = 0;
        for (int i = opening; i < masked.length(); i++) {
            depth += step(masked.charAt(i));
            if (depth == 0) {
                return i;
            }
        }
        return -1;
    }

    /** What the quotes hold, if it is all in one pair of these; else the text. */
    public String unquoted(char quote) {
        String mark = String.valueOf(quote);
        return masked.matches("(?:" + mark + "_*+" + mark + ")++")
                ? text.substring(1, text.length() - 1).replace(mark + mark, mark)
                : text;
    }

    /** The text with each match replaced that is not in quotes. */
    public String replace(Pattern pattern, String replacement) {
        StringBuilder replaced = new StringBuilder();
        int done = 0;
        for (Matcher match = pattern.matcher(masked); match.find(); done = match.end()) {
            replaced.append(text, done, match.start()).append(replacement);
        }
        return replaced.append(text, done, text.length()).toString();
    }

    /** The text with no more white space than keeps its words apart. */
    public String compact() {
        StringBuilder compact = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            if (!Character.isWhitespace(masked.charAt(i))) {
                boolean parted = i > 0 && Character.isWhitespace(masked.charAt(i - 1));
                if (parted && areOneToken(compact.charAt(compact.length() - 1), text.charAt(i))) {
                    compact.append(' ');
                }
                compact.append(text.charAt(i));
            }
        }
        return compact.toString();
    }

    private static boolean areOneToken(char before, char after) {
        return (isInWord(before) && isInWord(after))
                || (before == after && !Character.isLetter(after) && step(after) == 0);
    }

    private static boolean isInWord(char c) {
        return c == '_' || c == '$' || c >= 0x80 || Character.isLetterOrDigit(c);
    }

    private static int step(char c) {
        return "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
    }

    private Fragment strip() {
        int start = masked.length() - masked.stripLeading().length();
        int end = Math.max(start, masked.stripTrailing().length());
        return new Fragment(text.substring(start, end), masked.substring(start, end), offset + start);
    }
}
