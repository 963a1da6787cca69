package io.github.cameltransform.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.internal.support.Position;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A scan of SQL at the level of quotes, comments and brackets, for what DuckDB's parser does not tell: how many
 * statements there are, and what kind a non-SELECT is. It never decides that text is safe; the parser does.
 *
 * @param plain the text with comments and exotic spaces blanked, character for character. DuckDB replaces exotic spaces
 *     in a pass that takes an apostrophe in a comment for a quote, so one step's comment could change another's literal
 * @param body the plain text with its semicolons blanked too
 * @param masked the plain text with an underscore for each character inside quotes
 * @param keywords the first word, then each word that follows a closing bracket at the top level; in upper case
 */
record SqlText(String plain, String body, String masked, int statementCount, int bracketDepth, List<String> keywords) {
    private static final Pattern DOLLAR_TAG =
            Pattern.compile("\\$([A-Za-z_\\x{80}-\\x{10FFFF}][A-Za-z_0-9\\x{80}-\\x{10FFFF}]*+)?\\$");

    static SqlText scan(String text) {
        return new Scanner(text).scan();
    }

    /** The place in the text of one of DuckDB's byte offsets. */
    Position position(int byteOffset) {
        byte[] bytes = plain.getBytes(UTF_8);
        return Position.at(plain, new String(bytes, 0, Math.min(byteOffset, bytes.length), UTF_8).length());
    }

    private static final class Scanner {
        private final String text;
        private final char[] plain;
        private final List<Integer> semicolons = new ArrayList<>();
        private final BitSet quoted = new BitSet();
        private final List<String> keywords = new ArrayList<>();
        private int at;
        private int statements;
        private boolean inStatement;
        private int depth;
        private int deepest;
        private char previous;

        Scanner(String text) {
            this.text = text;
            this.plain = text.toCharArray();
        }

        SqlText scan() {
            while (at < text.length()) {
                char c = text.charAt(at);
                if (isSpace(c)) {
                    blankTo(at + 1);
                } else if (text.startsWith("--", at)) {
                    blankTo(endOfLine());
                } else if (text.startsWith("/*", at)) {
                    blockComment();
                } else if (c == ';') {
                    semicolons.add(at++);
                    inStatement = false;
                } else {
                    statements += inStatement ? 0 : 1;
                    inStatement = true;
                    int start = at;
                    token(c);
                    if (at - start > 2 && (!isLetter(c) || text.charAt(at - 1) == '\'')) {
                        quoted.set(start + 1, at - 1);
                    }
                    previous = c;
                }
            }
            char[] body = plain.clone();
            semicolons.forEach(index -> body[index] = ' ');
            char[] masked = plain.clone();
            quoted.stream().forEach(index -> masked[index] = '_');
            return new SqlText(
                    new String(plain),
                    new String(body),
                    new String(masked),
                    statements,
                    deepest,
                    List.copyOf(keywords));
        }

        private void token(char c) {
            if (c == '\'' || c == '"') {
                int end = text.indexOf(c, at + 1);
                at = end < 0 ? text.length() : end + 1;
            } else if ((c == 'e' || c == 'E') && text.startsWith("'", at + 1)) {
                escapedString();
            } else if (c == '$') {
                dollarString();
            } else if (isLetter(c)) {
                word();
            } else {
                depth += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
                deepest = Math.max(deepest, depth);
                at++;
            }
        }

        private void word() {
            int start = at;
            while (at < text.length() && (isLetter(text.charAt(at)) || "0123456789$".indexOf(text.charAt(at)) >= 0)) {
                at++;
            }
            if (keywords.isEmpty() || (depth == 0 && previous == ')')) {
                keywords.add(text.substring(start, at).toUpperCase(Locale.ROOT));
            }
        }

        private void escapedString() {
            at += 2;
            while (at < text.length() && (text.charAt(at) != '\'' || text.startsWith("''", at))) {
                at += text.charAt(at) == '\\' || text.charAt(at) == '\'' ? 2 : 1;
            }
            at = Math.min(at + 1, text.length());
        }

        private void dollarString() {
            Matcher tag = DOLLAR_TAG.matcher(text).region(at, text.length());
            if (tag.lookingAt()) {
                int end = text.indexOf(tag.group(), tag.end());
                at = end < 0 ? text.length() : end + tag.group().length();
            } else {
                at++;
            }
        }

        // One that never closes stays in the text, for the parser to refuse.
        private void blockComment() {
            int open = 1;
            int end = at + 2;
            while (open > 0 && end < text.length()) {
                int change = text.startsWith("/*", end) ? 1 : text.startsWith("*/", end) ? -1 : 0;
                open += change;
                end += change == 0 ? 1 : 2;
            }
            if (open == 0) {
                blankTo(end);
            }
            at = end;
        }

        private int endOfLine() {
            int end = at;
            while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
                end++;
            }
            return end;
        }

        private void blankTo(int end) {
            for (; at < end; at++) {
                plain[at] = plain[at] == '\n' || plain[at] == '\r' ? plain[at] : ' ';
            }
        }

        private static boolean isLetter(char c) {
            return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c >= 0x80 && !isSpace(c));
        }

        private static boolean isSpace(char c) {
            return (c >= 0x2000 && c <= 0x200F) || " \t\n\r\f\u00A0\u202F\u205F\u2060\u3000\uFEFF".indexOf(c) >= 0;
        }
    }
}
