package io.github.cameltransform.internal.source.infer;

import io.github.cameltransform.internal.support.Names;
import java.time.Month;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The spellings of dates that only {@code init} knows, less those that a column's values have ruled out. */
final class DateSpellings {
    private static final List<String> MONTHS =
            Stream.of(Month.values()).map(month -> Names.key(month.name())).toList();
    private static final String COMPACT = "%Y%m%d";
    private static final List<Format> ALL = Stream.of(
                    "%b %d, %Y",
                    "%B %d, %Y",
                    "%b %d %Y",
                    "%B %d %Y",
                    "%d-%b-%Y",
                    "%d-%B-%Y",
                    "%d %b %Y",
                    "%d %B %Y",
                    "%d/%b/%Y",
                    "%d%b%Y",
                    "%Y-%b-%d",
                    "%d-%b-%y",
                    "%d %b %y",
                    "%d%b%y",
                    "%b %d, %y",
                    "%d/%m/%y",
                    "%m/%d/%y",
                    "%y/%m/%d",
                    "%d.%m.%y",
                    "%d-%m-%y",
                    "%m-%d-%y",
                    "%y-%m-%d",
                    COMPACT)
            .map(Format::of)
            .toList();

    private final List<Format> possible = new ArrayList<>(ALL);
    private String last = "";

    /** @param text as {@code strptime} takes it */
    private record Format(String text, Pattern pattern) {
        static Format of(String text) {
            String digits = text.equals(COMPACT) ? "\\d\\d" : "\\d\\d?";
            return new Format(
                    text,
                    Pattern.compile(
                            text.replace(".", "\\.")
                                    .replace(
                                            "%Y",
                                            text.equals(COMPACT)
                                                    ? "(?<year>(?:19|20)\\d\\d|9999)"
                                                    : "(?<year>[1-9]\\d{3})")
                                    .replace("%y", "(?<year>\\d\\d)")
                                    .replace("%d", "(?<day>" + digits + ")")
                                    .replace("%m", "(?<month>" + digits + ")")
                                    .replace("%B", "(?<month>" + String.join("|", MONTHS) + ")")
                                    .replace(
                                            "%b",
                                            MONTHS.stream()
                                                    .map(name -> name.substring(0, 3))
                                                    .collect(Collectors.joining("|", "(?<month>", ")"))),
                            Pattern.CASE_INSENSITIVE));
        }

        boolean reads(String value) {
            Matcher date = pattern.matcher(value);
            if (!date.matches()) {
                return false;
            }
            String name = Names.key(date.group("month"));
            int month = name.length() <= 2
                    ? Integer.parseInt(name)
                    : 1
                            + (int) MONTHS.stream()
                                    .takeWhile(other -> !other.startsWith(name))
                                    .count();
            return month >= 1
                    && month <= 12
                    && YearMonth.of(Integer.parseInt(date.group("year")), month)
                            .isValidDay(Integer.parseInt(date.group("day")));
        }

        boolean isCertain() {
            return text.contains("%Y") && !text.equals(COMPACT);
        }

        String sql(String value) {
            return "strptime(" + value + ", '" + text + "')::date";
        }
    }

    void accept(String text) {
        if (!possible.isEmpty() && !text.equals(last)) {
            possible.removeIf(format -> !format.reads(text));
            last = text;
        }
    }

    /** SQL for dates that name their month and have their whole year. */
    Optional<String> cast(String text) {
        return formats().filter(Format::isCertain).findFirst().map(format -> format.sql(text));
    }

    Optional<StatedType> statedType() {
        return formats().filter(Format::isCertain).findFirst().map(format -> StatedType.date(format.text()));
    }

    /** SQL for each reading of values that lack their century, or that could as well be numbers. */
    List<String> readings(String text) {
        return formats()
                .filter(format -> !format.isCertain())
                .map(format -> format.sql(text))
                .toList();
    }

    private Stream<Format> formats() {
        return last.isEmpty() ? Stream.empty() : possible.stream();
    }
}
