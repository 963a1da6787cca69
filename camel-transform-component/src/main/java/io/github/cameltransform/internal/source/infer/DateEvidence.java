package io.github.cameltransform.internal.source.infer;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a column's values, so far, allow as a date or a timestamp. */
final class DateEvidence {
    private static final Pattern YEAR_FIRST = Pattern.compile(
            "(\\d{4})([-/])(\\d\\d)\\2(\\d\\d)"
                    + "([T ](?:[01]\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d(?:\\.\\d{1,6})?(Z|[-+](?:0\\d|1[0-5])(?::?[0-5]\\d)?)?)?)?");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4})");

    private @Nullable String[] recent = new String[1];
    private boolean yearFirst = true;
    private boolean dayFirst = true;
    private boolean monthFirst = true;
    private boolean timed;
    private boolean zoned;
    private boolean local;
    private final Set<String> separators = new HashSet<>(2);

    /** Whether the text is a date in some order that all the earlier ones allow. */
    boolean accept(String text) {
        // Dates repeat, and one that has been seen tells nothing new.
        int slot = text.hashCode() & (recent.length - 1);
        if (!text.equals(recent[slot]) && !acceptNew(text)) {
            return false;
        }
        if (recent.length == 1) {
            // Only a column that has a date needs the room.
            recent = new String[1024];
        }
        recent[text.hashCode() & (recent.length - 1)] = text;
        return true;
    }

    private boolean acceptNew(String text) {
        Matcher iso = YEAR_FIRST.matcher(text);
        yearFirst =
                yearFirst && iso.matches() && exists(iso.group(1), iso.group(3), iso.group(4)) && isWithinYears(iso);
        if (yearFirst) {
            timed |= iso.group(5) != null;
            zoned |= iso.group(6) != null;
            local |= iso.group(6) == null;
            dayFirst = false;
            monthFirst = false;
            return !(zoned && local);
        }
        Matcher date = YEAR_LAST.matcher(text);
        boolean matches = date.matches();
        if (matches) {
            separators.add(date.group(2));
        }
        dayFirst = dayFirst && matches && exists(date.group(4), date.group(3), date.group(1));
        monthFirst = monthFirst && matches && exists(date.group(4), date.group(1), date.group(3));
        return dayFirst || monthFirst;
    }

    boolean isAmbiguous() {
        return dayFirst && monthFirst;
    }

    boolean isYearFirst() {
        return yearFirst;
    }

    String cast(String text) {
        if (yearFirst) {
            return text + (zoned ? "::timestamptz" : timed ? "::timestamp" : "::date");
        }
        return yearLast(text, dayFirst ? "%d/%m" : "%m/%d");
    }

    /** Nothing, when one format cannot read them all. */
    Optional<StatedType> statedType() {
        if (yearFirst) {
            return Optional.of(StatedType.named(timed ? "timestamp" : "date"));
        }
        return separators.stream()
                .filter(only -> separators.size() == 1)
                .findFirst()
                .map(mark -> StatedType.date((dayFirst ? "%d/%m/%Y" : "%m/%d/%Y").replace("/", mark)));
    }

    static String yearLast(String text, String dayAndMonth) {
        return "strptime(translate(" + text + ", '-.', '//'), '" + dayAndMonth + "/%Y')::date";
    }

    // An offset can carry the first or the last day out of the years that a table holds.
    private static boolean isWithinYears(Matcher iso) {
        if (iso.group(6) == null
                || !(iso.group(1).equals("0001") || iso.group(1).equals("9999"))) {
            return true;
        }
        int year = LocalDate.parse(iso.group(1) + "-" + iso.group(3) + "-" + iso.group(4))
                .atTime(LocalTime.parse(iso.group(5).substring(1, 6)))
                .minusSeconds(ZoneOffset.of(iso.group(6)).getTotalSeconds())
                .getYear();
        return year >= 1 && year <= 9999;
    }

    private static boolean exists(String year, String month, String day) {
        int monthNumber = Integer.parseInt(month);
        return !year.equals("0000")
                && monthNumber >= 1
                && monthNumber <= 12
                && YearMonth.of(Integer.parseInt(year), monthNumber).isValidDay(Integer.parseInt(day));
    }
}
