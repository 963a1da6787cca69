package io.github.cameltransform.internal.source.infer;

import static io.github.cameltransform.internal.support.Quote.literal;

import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What stands around the digits in a column of amounts: a currency or percent sign, and an accountant's minus. */
final class AmountEvidence {
    private static final int LONGEST = 64;
    private static final String SPACES = " \u00A0\u202F";
    private static final Pattern AMOUNT = Pattern.compile("(?<before>[-+−(\\p{Sc}" + SPACES
            + "]*+)(?<digits>[.,]?\\d(?:[\\d.,'’" + SPACES + "]*\\d)?)(?<after>[-+−)%\\p{Sc}" + SPACES + "]*+)");
    private static final Pattern UNIT = Pattern.compile("[%\\p{Sc}]");
    /** Where a sign may stand, with # for the digits. */
    private static final Set<String> SIGNED = Set.of("#", "-#", "−#", "+#", "#-", "#−", "#+", "(#)");

    private final Set<String> signs = new TreeSet<>();
    private final Set<Character> spaces = new TreeSet<>();
    private String unit = "";
    private String example = "";
    private boolean severalUnits;
    private boolean withoutUnit;
    private boolean marked;

    /** The digits of an amount. Any other text comes back as it is. */
    String accept(String text) {
        if (text.length() > LONGEST || isPlain(text)) {
            withoutUnit = withoutUnit || !text.matches("[0.,]+");
            return seen(text, text.startsWith("-") ? "-#" : "#");
        }
        Matcher parts = AMOUNT.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        String around = parts.group("before") + "#" + parts.group("after");
        Matcher found = UNIT.matcher(around);
        String itsUnit = found.find() ? found.group() : "";
        String sign = found.replaceFirst("").replaceAll("[" + SPACES + "]", "");
        if (!SIGNED.contains(sign)) {
            return text;
        }
        around.chars().filter(c -> SPACES.indexOf(c) >= 0).forEach(c -> spaces.add((char) c));
        withoutUnit |= itsUnit.isEmpty();
        severalUnits |= !unit.isEmpty() && !itsUnit.isEmpty() && !unit.equals(itsUnit);
        unit = unit.isEmpty() ? itsUnit : unit;
        example = example.isEmpty() ? text : example;
        return seen(parts.group("digits"), sign);
    }

    private String seen(String digits, String sign) {
        signs.add(sign);
        marked = marked || digits.indexOf('.') >= 0 || digits.indexOf(',') >= 0;
        return digits;
    }

    private static boolean isPlain(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        return text.length() > start && isDigit(text.charAt(start)) && isDigit(text.charAt(text.length() - 1));
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    /** Whether the digits are numbers of one kind. Not so $1 and €1, 5% and 0.05, +4930, the age 65+ or the footnote (1). */
    boolean isSound() {
        boolean negative = signs.contains("-#") || signs.contains("−#");
        boolean isAmount = marked || !unit.isEmpty();
        return !severalUnits
                && !(unit.equals("%") && withoutUnit)
                && (isAmount || negative || !signs.contains("+#"))
                && (isAmount || !signs.contains("#+"))
                && (isAmount || signs.contains("#") || !(signs.contains("(#)") || signs.contains("#-")));
    }

    /** The first value that is more than a plain number. */
    Optional<String> example() {
        return Optional.of(example).filter(value -> !value.isEmpty());
    }

    String unit() {
        return unit;
    }

    /** SQL for the digits, after a minus if they have one. */
    String plainSql(String text) {
        String minus = (signs.contains("(#)") ? "(" : "") + (signs.contains("−#") || signs.contains("#−") ? "−" : "");
        String dropped = (signs.contains("(#)") ? ")" : "")
                + (signs.contains("+#") || signs.contains("#+") ? "+" : "")
                + unit
                + spaces.stream().map(String::valueOf).collect(Collectors.joining());
        String sql = (minus + dropped).isEmpty()
                ? text
                : "translate(" + text + ", " + literal(minus + dropped) + ", " + literal("-".repeat(minus.length()))
                        + ")";
        return signs.contains("#-") || signs.contains("#−") ? "regexp_replace(" + sql + ", '(.*)-$', '-\\1')" : sql;
    }
}
