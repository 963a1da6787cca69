package io.github.cameltransform.internal.format.spi;

import com.fasterxml.jackson.annotation.JsonValue;

/** A value as text, with what its file says about its type. NULL is a null cell. */
public record Cell(Kind kind, @JsonValue String text) {
    public enum Kind {
        /** From a format without types: the text may spell anything. */
        UNTYPED,
        STRING,
        /** Digits with an optional sign, point and exponent. */
        NUMBER,
        /** A Java float or double. */
        DOUBLE,
        BOOLEAN,
        /** An ISO date, or a date and time with seconds. */
        TEMPORAL,
        JSON
    }
}
