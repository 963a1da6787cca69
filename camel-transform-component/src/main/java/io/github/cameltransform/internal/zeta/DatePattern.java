package io.github.cameltransform.internal.zeta;

import static io.github.cameltransform.internal.support.Quote.literal;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pattern of Java's DateTimeFormatter, taken apart. */
record DatePattern(String written, List<Part> parts) {
    private static final Pattern PIECE = Pattern.compile("'((?:[^']++|'')*+)'|([A-Za-z])\\2*+|.", Pattern.DOTALL);
    private static final int LONGEST = 200;

    /** A run of one pattern letter, or else text that stands for itself. */
    record Part(String text, boolean isField) {
        char letter() {
            return text.charAt(0);
        }
    }

    static DatePattern of(Value argument) {
        String written = argument.literalText("a date pattern");
        if (written.isEmpty() || written.length() > LONGEST) {
            throw Refusal.invalid(
                    "has a date pattern of " + written.length() + " characters. Write one of 1 to " + LONGEST + ".");
        }
        List<Part> parts = new ArrayList<>();
        DatePattern pattern = new DatePattern(written, parts);
        for (Matcher piece = PIECE.matcher(written); piece.find(); ) {
            String quoted = piece.group(1);
            if (quoted != null) {
                parts.add(new Part(quoted.isEmpty() ? "'" : quoted.replace("''", "'"), false));
            } else if ("'[]{}#".contains(piece.group())) {
                throw pattern.refusal(
                        "an unclosed quote, an optional section or a reserved character. Put plain text in quotes.");
            } else {
                parts.add(new Part(piece.group(), piece.group(2) != null));
            }
        }
        return pattern;
    }

    boolean hasAny(String letters) {
        return parts.stream().anyMatch(part -> part.isField() && letters.indexOf(part.letter()) >= 0);
    }

    Refusal unsupported(Part field) {
        return refusal(
                field.text()
                        + ", which cannot be used here. The usual fields are those of yyyy-MM-dd HH:mm:ss.SSS; put plain text in quotes.");
    }

    Refusal refusal(String fault) {
        return Refusal.invalid("has the date pattern " + literal(written) + ", with " + fault);
    }
}
