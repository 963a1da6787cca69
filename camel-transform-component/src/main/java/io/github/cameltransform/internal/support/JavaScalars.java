package io.github.cameltransform.internal.support;

import static java.time.format.DateTimeFormatter.ISO_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_TIME;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.Date;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a Java value without parts means and how it is spelled, for sources, row queries, inserts and recordings alike. */
@SuppressWarnings("JavaUtilDate") // Routes hold them.
public final class JavaScalars {

    /** Before it a Timestamp counts Julian days, and as an instant a database's 0001-01-01 would be in the year 0. */
    private static final Instant GREGORIAN = Instant.parse("1582-10-15T00:00:00Z");

    private static final Logger LOG = LoggerFactory.getLogger(JavaScalars.class);
    private static final Set<String> ZONES_WARNED_OF = ConcurrentHashMap.newKeySet();

    private JavaScalars() {}

    /** The value as a String or in its java.time class, if it stands for one; otherwise itself. */
    public static Object standard(Object value) {
        if (value instanceof Timestamp timestamp) {
            // Not its local time, which depends on the JVM's zone and repeats for an hour in autumn.
            Instant instant = timestamp.toInstant();
            warnIfClockDiffers(instant);
            return instant.isBefore(GREGORIAN) ? timestamp.toLocalDateTime().toInstant(ZoneOffset.UTC) : instant;
        }
        if (value instanceof Time time) {
            return time.toLocalTime().withNano(Math.floorMod(time.getTime(), 1000) * 1_000_000);
        }
        if (value instanceof Date date) {
            return date instanceof java.sql.Date day ? day.toLocalDate() : date.toInstant();
        }
        if (value instanceof Calendar calendar) {
            return calendar.toInstant();
        }
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        boolean isText = value instanceof CharSequence || value instanceof Character || value instanceof ZoneId;
        return isText ? value.toString() : value;
    }

    /** Unlike {@code toString}, it is the same on every JDK, and SQL can cast it: a timestamp has seconds and no zone's name. */
    public static String text(Object value) {
        if (value instanceof Double number) {
            return NumberOutput.toString(number, true);
        }
        if (value instanceof Float number) {
            return NumberOutput.toString(number, true);
        }
        Object standard = standard(value);
        if (standard instanceof ZonedDateTime zoned) {
            return text(zoned.toOffsetDateTime());
        }
        if (standard instanceof OffsetDateTime || standard instanceof LocalDateTime) {
            return ISO_DATE_TIME.format((TemporalAccessor) standard);
        }
        return value instanceof Time ? ISO_TIME.format((TemporalAccessor) standard) : standard.toString();
    }

    // Nothing tells whether a Timestamp came from a column with a zone or without one.
    private static void warnIfClockDiffers(Instant instant) {
        ZoneId zone = ZoneId.systemDefault();
        if (!zone.getRules().getOffset(instant).equals(ZoneOffset.UTC) && ZONES_WARNED_OF.add(zone.getId())) {
            LOG.warn(
                    "A java.sql.Timestamp is read as its instant, in UTC, and not as the time that it shows in {}."
                            + " For that time send a LocalDateTime; for the instant, without this warning, send an Instant",
                    zone);
        }
    }
}
