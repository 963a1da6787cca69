package io.github.cameltransform.internal.format.values;

import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.JavaScalars;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A date or a timestamp, in ISO 8601 unless a format is stated. A timestamp without an offset is in UTC. */
record MomentType(SqlType type, Optional<DateFormat> format) implements ValueType {
    @Override
    public @Nullable String normalized(Cell cell) {
        Moment moment = read(cell);
        if (moment == null || !fits(moment)) {
            return null;
        }
        return isDate() ? moment.date().toString() : JavaScalars.text(moment.inUtc()) + (isZoned() ? "Z" : "");
    }

    @Override
    public String misfit(Cell cell) {
        Moment moment = read(cell);
        String noun = isDate() ? "date" : "date and time";
        if (moment == null) {
            return "is not a " + noun + " in the form "
                    + format.map(DateFormat::shown).orElse(isDate() ? "YYYY-MM-DD" : "YYYY-MM-DD hh:mm:ss");
        } else if (!moment.exists()) {
            return "is not a " + noun + " that exists";
        }
        return isDate() ? "is not only a date: it has a time of day" : "has a time zone, but must be a local time";
    }

    @Override
    public boolean isCastable(CharSequence text) {
        Moment moment = format.isPresent() ? format.get().read(text) : Moment.ofIso(text);
        return moment != null && moment.isUsual && fits(moment);
    }

    @Override
    public String castAsSpelled(String text) {
        return cast(format.map(stated -> "strptime(" + text + ", " + literal(stated.text()) + ")")
                .orElse(text));
    }

    /** A date that a workbook or Parquet stores as one has no spelling of its own. */
    private @Nullable Moment read(Cell cell) {
        return format.isPresent() && cell.kind() != Cell.Kind.TEMPORAL
                ? format.get().read(cell.text())
                : Moment.ofIso(cell.text());
    }

    private boolean fits(Moment moment) {
        return moment.exists()
                && (isDate() ? !moment.hasTimeOfDay() : moment.offsetMinutes == Moment.ABSENT || isZoned());
    }

    private boolean isDate() {
        return type.equals(SqlType.DATE);
    }

    private boolean isZoned() {
        return type.equals(SqlType.TIMESTAMPTZ);
    }
}
