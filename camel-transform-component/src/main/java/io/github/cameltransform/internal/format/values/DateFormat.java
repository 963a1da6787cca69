package io.github.cameltransform.internal.format.values;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.support.Names;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A format as strptime has them, read strictly. DuckDB's own would take 24 for a year of four digits, and the word
 * epoch for a date.
 */
public final class DateFormat {
    /** Each specifier, and how a message shows it. */
    private static final Map<Character, String> SHOWN = Map.ofEntries(
            Map.entry('Y', "YYYY"),
            Map.entry('y', "YY"),
            Map.entry('m', "MM"),
            Map.entry('b', "Mon"),
            Map.entry('B', "Month"),
            Map.entry('d', "DD"),
            Map.entry('a', "Day"),
            Map.entry('A', "Weekday"),
            Map.entry('H', "hh"),
            Map.entry('I', "hh"),
            Map.entry('p', "AM"),
            Map.entry('M', "mm"),
            Map.entry('S', "ss"),
            Map.entry('f', "ffffff"),
            Map.entry('g', "fff"),
            Map.entry('z', "+hh:mm"));

    private static final String NUMERIC = "YymdHIMSfg";
    private static final List<String> ONE_OF_EACH = List.of("Yy", "mbB", "d", "aA", "HI", "p", "M", "S", "fg", "z");
    private static final Pattern PART = Pattern.compile("(?s)%-?(.?)| ++|.");
    private static final List<String> MONTHS =
            Stream.of(Month.values()).map(month -> Names.key(month.name())).toList();
    private static final List<String> DAYS =
            Stream.of(DayOfWeek.values()).map(day -> Names.key(day.name())).toList();
    private static final List<String> SHORT_MONTHS = shortened(MONTHS);
    private static final List<String> SHORT_DAYS = shortened(DAYS);
    private static final List<String> HALVES = List.of("am", "pm");
    /** From here a year of two digits is in the twentieth century, as in POSIX. */
    private static final int PIVOT_YEAR = 69;

    /** @param fewestDigits two where nothing sets the number off from the next or the last */
    private record Part(char symbol, boolean isField, int fewestDigits) {}

    private final String text;
    private final Part[] parts;

    /** Throws {@link IllegalArgumentException} with words that follow the name of the member. */
    public DateFormat(String text) {
        this.text = text.strip().replaceAll("(?<!%)((?:%%)*+)%T", "$1%H:%M:%S");
        List<Part> found = new ArrayList<>();
        for (Matcher part = PART.matcher(this.text); part.find(); ) {
            String specifier = part.group(1);
            if (specifier == null || specifier.equals("%")) {
                part.group()
                        .chars()
                        .limit(part.group().codePointAt(0) > Character.MAX_VALUE ? 2 : 1)
                        .forEach(c -> found.add(new Part((char) c, false, 0)));
            } else if (specifier.length() == 1 && SHOWN.containsKey(specifier.charAt(0))) {
                found.add(new Part(specifier.charAt(0), true, 1));
            } else {
                throw new IllegalArgumentException("has " + part.group()
                        + ", which is not known here. Use %Y %y %m %b %B %d %a %A %H %I %p %M %S %f %g %z.");
            }
        }
        parts = IntStream.range(0, found.size())
                .mapToObj(i -> isNumber(found, i) && (isNumber(found, i - 1) || isNumber(found, i + 1))
                        ? new Part(found.get(i).symbol(), true, 2)
                        : found.get(i))
                .toArray(Part[]::new);
        if (count("Yy") == 0 || count("d") > count("mbB")) {
            throw new IllegalArgumentException(
                    "lacks the year or the month, which would have to be guessed. Write it as in \"%d.%m.%Y\".");
        } else if (ONE_OF_EACH.stream().anyMatch(symbols -> count(symbols) > 1)) {
            throw new IllegalArgumentException("has one field twice. %m is the month and %M the minute.");
        } else if (count("I") != count("p")) {
            throw new IllegalArgumentException("needs both %I and %p, or else %H for the hour.");
        }
    }

    public boolean hasTime() {
        return count("HIMSfgz") > 0;
    }

    public boolean hasOffset() {
        return count("z") > 0;
    }

    /** For DuckDB's strptime. */
    String text() {
        return text;
    }

    /** For whoever does not know strptime: DD.MM.YYYY. */
    String shown() {
        return Stream.of(parts)
                .map(part -> part.isField() ? SHOWN.get(part.symbol()) : String.valueOf(part.symbol()))
                .collect(joining());
    }

    /** Null if the text has another form. */
    @Nullable
    Moment read(CharSequence value) {
        Moment moment = new Moment(value);
        int weekday = -1;
        int half = -1;
        for (Part part : parts) {
            if (!part.isField()) {
                literal(part.symbol(), moment);
                continue;
            }
            switch (part.symbol()) {
                case 'Y' -> moment.year = moment.number(4, 4);
                case 'y' -> moment.year = 1900 + PIVOT_YEAR + Math.floorMod(moment.number(2, 2) - PIVOT_YEAR, 100);
                case 'm' -> moment.month = moment.number(part.fewestDigits(), 2);
                case 'b' -> moment.month = 1 + moment.word(SHORT_MONTHS);
                case 'B' -> moment.month = 1 + moment.word(MONTHS);
                case 'd' -> moment.day = moment.number(part.fewestDigits(), 2);
                case 'a' -> weekday = moment.word(SHORT_DAYS);
                case 'A' -> weekday = moment.word(DAYS);
                case 'H', 'I' -> moment.hour = moment.number(part.fewestDigits(), 2);
                case 'p' -> half = moment.word(HALVES);
                case 'M' -> moment.minute = moment.number(part.fewestDigits(), 2);
                case 'S' -> moment.second = moment.number(part.fewestDigits(), 2);
                case 'f' -> moment.fraction(6);
                case 'g' -> moment.fraction(3);
                default -> {
                    boolean inDigits = moment.offset();
                    moment.isUsual &= inDigits;
                }
            }
        }
        if (half >= 0) {
            moment.require(moment.hour >= 1 && moment.hour <= 12);
            moment.hour = moment.hour % 12 + 12 * half;
        }
        moment.require(
                weekday < 0 || !moment.exists() || moment.date().getDayOfWeek().getValue() == weekday + 1);
        return moment.finished();
    }

    private static void literal(char symbol, Moment moment) {
        moment.expect(symbol);
        if (symbol == ' ') {
            moment.skipSpaces();
        }
        // A CSV file doubles it.
        moment.isUsual &= symbol != '"';
    }

    private long count(String symbols) {
        return Stream.of(parts)
                .filter(part -> part.isField() && symbols.indexOf(part.symbol()) >= 0)
                .count();
    }

    private static boolean isNumber(List<Part> parts, int place) {
        return place >= 0
                && place < parts.size()
                && parts.get(place).isField()
                && NUMERIC.indexOf(parts.get(place).symbol()) >= 0;
    }

    private static List<String> shortened(List<String> words) {
        return words.stream().map(word -> word.substring(0, 3)).toList();
    }
}
