package io.github.cameltransform.internal.format.values;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a date and time, as they are read from a text one after another. */
final class Moment {
    static final int ABSENT = Integer.MIN_VALUE;
    private static final int MICRO_DIGITS = 6;

    int year;
    int month = 1;
    int day = 1;
    int hour;
    int minute;
    int second;
    int micros;
    int offsetMinutes = ABSENT;
    /** False for a spelling that DuckDB's cast or strptime may read otherwise, or not at all. */
    boolean isUsual = true;

    private final CharSequence text;
    private int at;
    private int end;
    private boolean failed;

    /** Spaces around the text do not count. */
    Moment(CharSequence text) {
        this.text = text;
        end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        skipSpaces();
    }

    /** Reads ISO 8601, in which slashes may stand for the hyphens and a space for the T. Null if it is not that. */
    static @Nullable Moment ofIso(CharSequence text) {
        Moment moment = new Moment(text);
        moment.isUsual = moment.end == text.length();
        moment.year = moment.number(4, 4);
        char mark = moment.take('/') ? '/' : moment.expect('-');
        moment.month = moment.number(1, 2);
        moment.expect(mark);
        moment.day = moment.number(1, 2);
        if (moment.take('T') || moment.take(' ')) {
            moment.isoTime();
        }
        return moment.finished();
    }

    private void isoTime() {
        hour = number(1, 2);
        expect(':');
        minute = number(2, 2);
        boolean hasSeconds = take(':');
        if (hasSeconds) {
            second = number(2, 2);
            if (take('.')) {
                fraction(MICRO_DIGITS);
            }
        }
        if (at < end) {
            isUsual &= hasSeconds && !take(' ');
            take(' ');
            offset();
        }
    }

    /** This, if the whole text has been read and has the form. The day may still not exist. */
    @Nullable
    Moment finished() {
        return failed || at < end ? null : this;
    }

    boolean exists() {
        return year >= 1
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)))
                && hour <= 23
                && minute <= 59
                && second <= 59
                // An offset can carry the first or the last day out of the years that a table holds.
                && ((year > 1 && year < 9999) || (inUtc().getYear() >= 1 && inUtc().getYear() <= 9999));
    }

    boolean hasTimeOfDay() {
        return (hour | minute | second | micros) != 0 || (offsetMinutes != ABSENT && offsetMinutes != 0);
    }

    LocalDate date() {
        return LocalDate.of(year, month, day);
    }

    LocalDateTime inUtc() {
        return date().atTime(hour, minute, second, micros * 1000)
                .minusMinutes(offsetMinutes == ABSENT ? 0 : offsetMinutes);
    }

    int number(int fewestDigits, int mostDigits) {
        int start = at;
        int value = 0;
        for (int last = Math.min(end, at + mostDigits); at < last; at++) {
            char digit = (char) (text.charAt(at) - '0');
            if (digit > 9) {
                break;
            }
            value = 10 * value + digit;
        }
        require(at - start >= fewestDigits);
        return value;
    }

    /** Digits past the microsecond must be zeros. DuckDB reads up to so many. */
    void fraction(int usualDigits) {
        int start = at;
        micros = number(1, MICRO_DIGITS);
        for (int digits = at - start; digits < MICRO_DIGITS; digits++) {
            micros *= 10;
        }
        while (at < end && text.charAt(at) == '0') {
            at++;
        }
        isUsual &= at - start <= usualDigits;
    }

    /** Z, +01, +0100 or +01:00. True for those in digits. */
    boolean offset() {
        if (take('Z')) {
            offsetMinutes = 0;
            return false;
        }
        int sign = take('-') ? -1 : 1;
        require(sign < 0 || take('+'));
        int hours = number(2, 2);
        int minutes = take(':') || isAtDigit() ? number(2, 2) : 0;
        require(hours <= 15 && minutes <= 59);
        offsetMinutes = sign * (60 * hours + minutes);
        return true;
    }

    /** The place in the list of the word that comes next, in any case. */
    int word(List<String> lowerCase) {
        for (int i = 0; i < lowerCase.size(); i++) {
            String word = lowerCase.get(i);
            int length = 0;
            while (length < word.length()
                    && at + length < end
                    && (text.charAt(at + length) | ' ') == word.charAt(length)) {
                length++;
            }
            if (length == word.length()) {
                at += length;
                return i;
            }
        }
        failed = true;
        return 0;
    }

    char expect(char next) {
        require(take(next));
        return next;
    }

    void skipSpaces() {
        while (at < end && text.charAt(at) == ' ') {
            at++;
        }
    }

    void require(boolean holds) {
        failed |= !holds;
    }

    private boolean isAtDigit() {
        return at < end && (char) (text.charAt(at) - '0') <= 9;
    }

    private boolean take(char next) {
        boolean found = at < end && text.charAt(at) == next;
        at += found ? 1 : 0;
        return found;
    }
}
