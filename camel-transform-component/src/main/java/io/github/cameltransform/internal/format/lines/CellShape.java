package io.github.cameltransform.internal.format.lines;

import io.github.cameltransform.internal.format.spi.MissingValues;
import java.util.regex.Pattern;

/** What a cell looks like at a glance, which is enough to tell a header or a note from a row. */
enum CellShape {
    EMPTY,
    /** Such as n/a, which may stand in any column. */
    MARKER,
    WORDS,
    NUMBER,
    /** A number that could also name a column. */
    YEAR,
    DATE;

    private static final int LONGEST_VALUE = 40;
    private static final String MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}";
    private static final Pattern A_DATE =
            Pattern.compile("(?i)(\\d{1,4}([-/.])\\d\\d?\\2\\d{1,4}|\\d\\d?[-/ ]?" + MONTH + "[-/ ]?\\d{2,4}|" + MONTH
                    + "[- ](\\d\\d?,? )?\\d{2,4})([T ]\\d.*)?|\\d{4}([-/]|[- ]?[qmw])\\d\\d?|\\d\\d?:\\d\\d(:\\d\\d)?");
    private static final Pattern A_NUMBER =
            Pattern.compile("(?i)[-+−(\\p{Sc} ]*+[.,]?\\d[\\d.,'’\\p{Zs}]*+(e[-+]?\\d+)?[-+)%\\p{Sc} ]*+|true|false");

    static CellShape of(String cell) {
        String text = cell.strip();
        if (text.isEmpty() || text.length() > LONGEST_VALUE) {
            return text.isEmpty() ? EMPTY : WORDS;
        }
        int digits = 0;
        for (int i = 0; i < text.length(); i++) {
            digits += text.charAt(i) >= '0' && text.charAt(i) <= '9' ? 1 : 0;
        }
        if (digits == text.length()) {
            return digits == 4 && text.compareTo("1800") >= 0 && text.compareTo("2101") < 0 ? YEAR : NUMBER;
        } else if (digits == 0) {
            return MissingValues.isMarker(text)
                    ? MARKER
                    : text.length() <= "false".length()
                                    && A_NUMBER.matcher(text).matches()
                            ? NUMBER
                            : WORDS;
        } else if (digits == text.length() - 1 && text.indexOf('.') >= 0) {
            return NUMBER;
        }
        return A_DATE.matcher(text).matches() ? DATE : A_NUMBER.matcher(text).matches() ? NUMBER : WORDS;
    }

    boolean isTyped() {
        return this == NUMBER || this == YEAR || this == DATE;
    }
}
