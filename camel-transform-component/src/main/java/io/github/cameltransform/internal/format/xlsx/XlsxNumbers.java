package io.github.cameltransform.internal.format.xlsx;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.xlsx.XlsxNumberFormat.Shown;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spells a sheet's numbers. Only its style tells whether one is a date or a time. */
final class XlsxNumbers {
    private static final int MAX_STYLES = 1 << 18;
    private static final long DAY = 86_400_000;
    /** A double keeps any decimal of so many digits. */
    private static final int EXACT_DIGITS = 15;
    /** 1900-03-01. The 1900 system counts a 29 February before it, which never was. */
    private static final long FIRST_TRUE_DAY = 61;

    private static final Pattern WHOLE = Pattern.compile("(?:\\+|(-))?0*([1-9]\\d*+)(?:\\.0*+)?");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");

    private final List<XlsxNumberFormat> styles = new ArrayList<>();
    private final boolean from1904;

    XlsxNumbers(boolean from1904) {
        this.from1904 = from1904;
    }

    void loadStyles(XlsxPart part, XlsxArchive archive) {
        Map<Integer, XlsxNumberFormat> custom = new HashMap<>();
        List<Integer> formats = new ArrayList<>();
        while (part.nextChild(1)) {
            boolean definitions = part.is("numFmts");
            boolean wanted = definitions || part.is("cellXfs");
            while (wanted && part.nextChild(2)) {
                // Some writers wrap a style in alternatives, of which the first will do.
                if (part.is("AlternateContent") && !(part.nextChild(3) && part.nextChild(4))) {
                    continue;
                }
                int id = part.number(part.attribute("numFmtId"), 0);
                if (definitions) {
                    custom.put(id, XlsxNumberFormat.parse(part.attribute("formatCode")));
                } else {
                    formats.add(id);
                }
                if (custom.size() + formats.size() > MAX_STYLES) {
                    throw archive.excessive("more than " + MAX_STYLES + " styles");
                }
            }
        }
        formats.forEach(id -> styles.add(custom.getOrDefault(id, XlsxNumberFormat.builtIn(id))));
    }

    /** Null if it is no number. */
    @Nullable
    Cell number(String stored, int style) {
        boolean canonical = isCanonical(stored);
        XlsxNumberFormat format = format(style);
        if (canonical && stored.length() <= EXACT_DIGITS && format.showsOnlyNumbers()) {
            return new Cell(Cell.Kind.NUMBER, stored);
        }
        double value =
                canonical || DECIMAL.matcher(stored).matches() ? NumberInput.parseDouble(stored, true) : Double.NaN;
        if (!Double.isFinite(value)) {
            return null;
        }
        Shown shown = format.shown(value);
        Cell temporal = shown == Shown.NUMBER || Math.abs(value) > 1e7 ? null : serial(Math.round(value * DAY), shown);
        return temporal != null ? temporal : new Cell(Cell.Kind.NUMBER, spelled(stored, value));
    }

    /** A whole number keeps all its digits. Any other has the fewest that give its value. */
    private static String spelled(String stored, double value) {
        if (value == Math.rint(value)) {
            Matcher whole = WHOLE.matcher(stored);
            if (whole.matches()) {
                return (value < 0 ? "-" : "") + whole.group(2);
            }
        }
        String digits = NumberOutput.toString(value, true);
        if (isCanonical(digits)) {
            return digits;
        }
        BigDecimal shortest = new BigDecimal(digits).stripTrailingZeros();
        boolean plain = Math.abs(shortest.precision() - shortest.scale() - 1) <= 20;
        return plain ? shortest.toPlainString() : shortest.toString();
    }

    /** Digits, with a minus and a point at most, and no zero that could be left out. */
    private static boolean isCanonical(String number) {
        int start = number.startsWith("-") ? 1 : 0;
        int end = number.length();
        int point = end;
        for (int i = start; i < end; i++) {
            char c = number.charAt(i);
            if (c == '.' && point == end) {
                point = i;
            } else if (c < '0' || c > '9') {
                return false;
            }
        }
        return point > start
                && (number.charAt(start) != '0' || end == 1 || (point == start + 1 && point < end))
                && (point == end || (point < end - 1 && number.charAt(end - 1) != '0'));
    }

    /** Null if it is no ISO date, time or duration. */
    @Nullable
    Cell iso(String stored, int style) {
        try {
            if (stored.startsWith("P") || stored.startsWith("-P")) {
                return clock(Duration.parse(stored).plusNanos(500_000).toMillis());
            } else if (stored.indexOf(':') == 2) {
                return clock(
                        (LocalTime.parse(stored, DateTimeFormatter.ISO_TIME).toNanoOfDay() + 500_000) / 1_000_000);
            }
            String full = stored.contains("T") ? stored : stored + "T00:00:00";
            LocalDateTime time =
                    DateTimeFormatter.ISO_DATE_TIME.parseBest(full, OffsetDateTime::from, LocalDateTime::from)
                                    instanceof OffsetDateTime zoned
                            ? zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()
                            : LocalDateTime.parse(full);
            time = time.plusNanos(500_000).truncatedTo(ChronoUnit.MILLIS);
            long millis = ChronoUnit.MILLIS.between(epoch(), time);
            Shown shown = format(style).shown((double) millis / DAY);
            return isClock(millis, shown) ? clock(millis) : moment(time, shown);
        } catch (DateTimeException | ArithmeticException e) {
            return null;
        }
    }

    /** Null if no calendar has the day, and then it stays a number. */
    private @Nullable Cell serial(long millis, Shown shown) {
        if (isClock(millis, shown) || (!from1904 && millis > 0 && millis < DAY)) {
            return clock(millis);
        }
        long day = millis / DAY;
        boolean early = !from1904 && day < FIRST_TRUE_DAY;
        LocalDateTime time = epoch().plus(early ? millis + DAY : millis, ChronoUnit.MILLIS);
        boolean exists = millis >= 0 && time.getYear() <= 9999 && !(early && (day == 0 || day == FIRST_TRUE_DAY - 1));
        return exists ? moment(time, shown) : null;
    }

    // A format that shows only the time may hide a whole date, which must not be lost.
    private static boolean isClock(long millis, Shown shown) {
        return shown == Shown.ELAPSED || (shown == Shown.TIME && millis < FIRST_TRUE_DAY * DAY);
    }

    private LocalDateTime epoch() {
        return (from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, 30)).atStartOfDay();
    }

    private XlsxNumberFormat format(int style) {
        return style >= 0 && style < styles.size() ? styles.get(style) : XlsxNumberFormat.GENERAL;
    }

    private static Cell moment(LocalDateTime time, Shown shown) {
        long millis = time.toLocalTime().toNanoOfDay() / 1_000_000;
        boolean dateOnly = millis == 0 && (shown == Shown.DATE || shown == Shown.NUMBER);
        return new Cell(
                Cell.Kind.TEMPORAL,
                time.toLocalDate() + (dateOnly ? "" : "T" + clock(millis).text()));
    }

    private static Cell clock(long signedMillis) {
        long millis = Math.abs(signedMillis);
        return new Cell(
                Cell.Kind.STRING,
                (signedMillis < 0 ? "-" : "") + padded(millis / 3_600_000, 2) + ":" + padded(millis / 60_000 % 60, 2)
                        + ":" + padded(millis / 1000 % 60, 2)
                        + (millis % 1000 == 0 ? "" : "." + padded(millis % 1000, 3)));
    }

    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
