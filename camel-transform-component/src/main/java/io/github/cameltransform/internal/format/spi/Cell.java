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

    /** Whether it is stored as a number, so that no separator of a source applies. */
    public boolean isNumber() {
        return kind == Kind.NUMBER || kind == Kind.DOUBLE;
    }

    /** For a message. A long text is cut. */
    public static String quoted(String text) {
        int shown = 60;
        boolean isLong = text.codePointCount(0, text.length()) > shown;
        return '"' + (isLong ? text.substring(0, text.offsetByCodePoints(0, shown)) + "…" : text) + '"';
    }
}
