package io.github.cameltransform.internal.source.infer;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Texts;
import java.util.Optional;

/** Infers one column's type from every one of its values. A column whose values disagree stays text. */
public final class TypeEvidence {
    private final NumberEvidence numbers;
    private final DateEvidence dates = new DateEvidence();
    private final NestedEvidence nested = new NestedEvidence();
    private boolean any;
    private boolean padded;
    private boolean allNumbers = true;
    private boolean allDates = true;
    private boolean allBooleans = true;
    private boolean allJson = true;
    private boolean allUntyped = true;

    public TypeEvidence(Spelling spelling) {
        this.numbers = new NumberEvidence(spelling);
    }

    public void accept(Cell cell) {
        Cell.Kind kind = cell.kind();
        boolean untyped = kind == Cell.Kind.UNTYPED;
        String text = untyped ? Texts.withoutSpaces(cell.text()) : cell.text();
        any = true;
        padded |= text.length() != cell.text().length();
        allUntyped &= untyped;
        allJson &= kind == Cell.Kind.JSON;
        if (allJson) {
            nested.accept(text);
        }
        allBooleans = allBooleans
                && (kind == Cell.Kind.BOOLEAN
                        || (untyped
                                && (Names.key(text).equals("true")
                                        || Names.key(text).equals("false"))));
        allDates = allDates && (untyped || kind == Cell.Kind.TEMPORAL) && dates.accept(text);
        if (kind == Cell.Kind.DOUBLE) {
            numbers.acceptDouble();
        } else {
            allNumbers = allNumbers && (untyped || kind == Cell.Kind.NUMBER) && numbers.accept(text);
        }
    }

    /** Whether the recipe's date format could apply. */
    public boolean isUntyped() {
        return any && allUntyped;
    }

    /** Dates whose day and month cannot be told apart. */
    public boolean isAmbiguous() {
        return any && allDates && dates.isAmbiguous();
    }

    /** The recipe states how its dates are spelled, so no other order of day and month is considered. */
    public void ruleOutGuessedDates() {
        allDates = allDates && dates.isYearFirst();
    }

    /** The column's type with NULL for each part that has no value, if there is such a part. */
    public Optional<SqlType> undecided() {
        return !any ? Optional.of(SqlType.NULL) : allJson ? nested.undecided() : Optional.empty();
    }

    /** What reads the column as {@link #cast} does, unless it is nested or stays text. */
    Optional<StatedType> statedType() {
        if (!any || isAmbiguous()) {
            return Optional.empty();
        }
        if (allNumbers) {
            return numbers.type().map(StatedType::ofNumber);
        }
        return allDates
                ? dates.statedType()
                : Optional.of(StatedType.named("boolean")).filter(type -> allBooleans);
    }

    /** SQL that gives the column of text its type. */
    public String cast(String column) {
        // Trimming costs DuckDB more than the cast does.
        String trimmed = padded ? "trim(" + column + ", ' ')" : column;
        if (!any || isAmbiguous()) {
            return column;
        }
        if (allNumbers) {
            return numbers.type()
                    .map(type -> numbers.plainSql(trimmed) + "::" + type)
                    .orElse(column);
        }
        if (allDates) {
            return dates.cast(trimmed);
        }
        return allBooleans ? trimmed + "::boolean" : allJson ? nested.cast(column) : column;
    }
}
