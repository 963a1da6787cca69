package io.github.cameltransform.internal.source.infer;

import io.github.cameltransform.internal.format.spi.Spelling;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a column's values, so far, allow as a numeric type without losing a digit. */
final class NumberEvidence {
    private static final int MAX_PRECISION = 38;

    /** DuckDB computes faster up to here. Two widths only, so that a type does not change with every file. */
    private static final int NARROW_PRECISION = 18;

    private static final int DIGITS_OF_ANY_DOUBLE = 15;

    /** One for each pair of separators. A wide file would otherwise hold ten for each of its columns. */
    private static final Map<String, Pattern> PATTERNS = new ConcurrentHashMap<>();

    private final Spelling spelling;
    private final Pattern number;
    private int wholeDigits;
    private int scale;
    private boolean floating;
    private boolean fitsLong = true;
    private boolean fitsDouble = true;

    NumberEvidence(Spelling spelling) {
        this.spelling = spelling;
        // No leading zero and no plus sign: 007 and +4930 are codes.
        String grouped = spelling.thousandsSeparator()
                .map(mark -> "|[1-9]\\d{0,2}(?:" + Pattern.quote(mark.toString()) + "\\d{3})++")
                .orElse("");
        this.number = compiled("-?(?=[^eE]*\\d)(0|[1-9]\\d*+" + grouped + ")?(?:"
                + Pattern.quote(String.valueOf(spelling.decimalSeparator())) + "(\\d++))?([eE][-+]?\\d{1,3})?");
    }

    private static Pattern compiled(String regex) {
        return PATTERNS.computeIfAbsent(regex, Pattern::compile);
    }

    /** Whether the text is a number. */
    boolean accept(String text) {
        return acceptShort(text) || acceptAny(text);
    }

    // Nearly every number is a few plain digits, for which the pattern would be most of the cost of reading a file.
    private boolean acceptShort(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int point = text.indexOf(spelling.decimalSeparator());
        int whole = (point < 0 ? text.length() : point) - start;
        int fraction = point < 0 ? 0 : text.length() - point - 1;
        if (whole < 1
                || whole + fraction > DIGITS_OF_ANY_DOUBLE
                || (point >= 0 && fraction == 0)
                || (whole > 1 && text.charAt(start) == '0')) {
            return false;
        }
        for (int i = start; i < text.length(); i++) {
            if (i != point && (text.charAt(i) < '0' || text.charAt(i) > '9')) {
                return false;
            }
        }
        wholeDigits = Math.max(wholeDigits, whole);
        scale = Math.max(scale, fraction);
        return true;
    }

    private boolean acceptAny(String text) {
        Matcher parts = number.matcher(text);
        if (text.length() > 400 || !parts.matches()) {
            return false;
        }
        int whole = parts.group(1) == null ? 0 : digits(parts.group(1));
        int fraction = parts.group(2) == null ? 0 : parts.group(2).length();
        boolean exponent = parts.group(3) != null;
        floating |= exponent;
        wholeDigits = Math.max(wholeDigits, whole);
        scale = Math.max(scale, fraction);
        if (exponent || whole + fraction > DIGITS_OF_ANY_DOUBLE) {
            BigDecimal exact = new BigDecimal(spelling.plain(text));
            double nearest = exact.doubleValue();
            fitsLong &= exact.toBigInteger().bitLength() < Long.SIZE;
            fitsDouble &= Double.isFinite(nearest)
                    && new BigDecimal(nearest)
                                    .round(new MathContext(
                                            exact.stripTrailingZeros().precision()))
                                    .compareTo(exact)
                            == 0;
        }
        return true;
    }

    /** For a value that is a double already, NaN included. */
    void acceptDouble() {
        floating = true;
    }

    /** Nothing, when every type would lose a digit. */
    Optional<String> type() {
        int precision = wholeDigits + scale;
        if (floating) {
            return fitsDouble ? Optional.of("DOUBLE") : Optional.empty();
        }
        if (scale == 0 && fitsLong) {
            return Optional.of("BIGINT");
        }
        return precision > MAX_PRECISION
                ? Optional.empty()
                : Optional.of("DECIMAL("
                        + (precision > NARROW_PRECISION || scale == NARROW_PRECISION ? MAX_PRECISION : NARROW_PRECISION)
                        + "," + scale + ")");
    }

    /** SQL for the same text in plain spelling. */
    String plainSql(String text) {
        return spelling.plainSql(text);
    }

    private int digits(String whole) {
        return spelling.thousandsSeparator().isEmpty()
                ? whole.length()
                : spelling.plain(whole).length();
    }
}
