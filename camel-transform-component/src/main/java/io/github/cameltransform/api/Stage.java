package io.github.cameltransform.api;

import java.util.Locale;

/** The part of a run in which an error arose. */
public enum Stage {
    RECIPE,
    SOURCE,
    TRANSFORM,
    CHECK,
    VERIFY,
    PUBLISH;

    /** The spelling in JSON and in headers. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
