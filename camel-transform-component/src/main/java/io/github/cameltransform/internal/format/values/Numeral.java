package io.github.cameltransform.internal.format.values;

import io.github.cameltransform.internal.format.spi.Spelling;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a number as it is written.
 *
 * @param wholeDigits without leading zeros
 * @param fractionDigits without trailing zeros
 */
record Numeral(int wholeDigits, int fractionDigits, boolean hasPoint, boolean hasExponent) {
    private static final int MOST_CHARACTERS = 1100;
    private static final int MOST_EXPONENT_DIGITS = 4;

    /** Null if the text, between spaces, is no number in this spelling. */
    static @Nullable Numeral of(CharSequence text, Spelling spelling) {
        int end = text.length();
        int at = 0;
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        while (at < end && text.charAt(at) == ' ') {
            at++;
        }
        if (at == end || end - at > MOST_CHARACTERS) {
            return null;
        }
        at = afterSign(text, at, end);
        int start = at;
        while (at < end && text.charAt(at) == '0') {
            at++;
        }
        int significant = at;
        at = afterDigits(text, at, end);
        int whole = at - significant;
        if (spelling.thousandsSeparator().isPresent() && significant == start && whole >= 1 && whole <= 3) {
            char mark = spelling.thousandsSeparator().get();
            for (; at < end && text.charAt(at) == mark && afterDigits(text, at + 1, end) == at + 4; at += 4) {
                whole += 3;
            }
        }
        boolean hasDigits = at > start;
        boolean hasPoint = at < end && text.charAt(at) == spelling.decimalSeparator();
        int fraction = 0;
        if (hasPoint) {
            int first = at + 1;
            at = afterDigits(text, first, end);
            hasDigits |= at > first;
            fraction = at - first;
            while (fraction > 0 && text.charAt(first + fraction - 1) == '0') {
                fraction--;
            }
        }
        return hasDigits && (at == end || isExponent(text, at, end))
                ? new Numeral(whole, fraction, hasPoint, at < end)
                : null;
    }

    private static boolean isExponent(CharSequence text, int at, int end) {
        int digits = afterSign(text, at + 1, end);
        return (text.charAt(at) == 'e' || text.charAt(at) == 'E')
                && digits < end
                && end - digits <= MOST_EXPONENT_DIGITS
                && afterDigits(text, digits, end) == end;
    }

    private static int afterSign(CharSequence text, int at, int end) {
        return at < end && (text.charAt(at) == '-' || text.charAt(at) == '+') ? at + 1 : at;
    }

    private static int afterDigits(CharSequence text, int from, int end) {
        int at = from;
        while (at < end && (char) (text.charAt(at) - '0') <= 9) {
            at++;
        }
        return at;
    }
}
