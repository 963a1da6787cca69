package io.github.cameltransform.internal.source;

import com.fasterxml.jackson.annotation.JsonValue;

/** A value as text, with what its file says about its type. NULL is a null cell. */
record Cell(Kind kind, @JsonValue String text) {
    enum Kind {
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
