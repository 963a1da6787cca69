package io.github.cameltransform.internal.format.values;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.sql.SqlType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The type that a recipe states for a column. It decides which cells fit, for every format, and never rounds one. */
public sealed interface ValueType permits TextType, BooleanType, NumberType, MomentType, NestedType {
    /** The format is that of a date or a timestamp, at any depth. */
    static ValueType of(SqlType type, Spelling spelling, Optional<DateFormat> format) {
        if (type.isNested()) {
            return new NestedType(type, spelling, format);
        } else if (type.isNumeric()) {
            return new NumberType(type, spelling);
        } else if (type.equals(SqlType.BOOLEAN)) {
            return new BooleanType();
        }
        return isMoment(type) ? new MomentType(type, format) : new TextType(type);
    }

    static boolean isMoment(SqlType type) {
        return type.equals(SqlType.DATE) || type.equals(SqlType.TIMESTAMP) || type.equals(SqlType.TIMESTAMPTZ);
    }

    SqlType type();

    /** Whether it is a number, a date or a truth value, which no list or object can spell. */
    default boolean isScalar() {
        return !(this instanceof TextType || this instanceof NestedType);
    }

    /** The value in the spelling that {@link #cast} reads. Null if the cell does not fit. */
    @Nullable
    String normalized(Cell cell);

    /** Why a cell does not fit, in words that follow its value: "is not a whole number". */
    String misfit(Cell cell);

    /** SQL for the value of normalized text. */
    default String cast(String text) {
        return text + "::" + type().sql();
    }

    /** Whether a cell of a text file fits, and {@link #castAsSpelled} gives its value. Most that fit are so. */
    boolean isCastable(CharSequence text);

    /** SQL for the value of text as its file spells it. */
    default String castAsSpelled(String text) {
        return cast(text);
    }
}
