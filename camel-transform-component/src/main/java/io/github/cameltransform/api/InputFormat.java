package io.github.cameltransform.api;

import java.util.Locale;

/** The formats in which a source's bytes can be. Later releases may add formats. */
public enum InputFormat {
    CSV,
    JSON,
    NDJSON,
    PARQUET,
    XLSX,
    XML,
    FIXED;

    /** The spelling in recipes and options. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
