package io.github.cameltransform.api;

import java.util.Locale;

/** How a table's bytes are spelled. Later releases may add formats. */
public enum TableFormat {
    CSV("text/csv; charset=UTF-8"),
    JSON("application/json"),
    NDJSON("application/x-ndjson"),
    PARQUET("application/vnd.apache.parquet"),
    XLSX("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet");

    private final String contentType;

    TableFormat(String contentType) {
        this.contentType = contentType;
    }

    /** The spelling in options, and the usual file extension. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String contentType() {
        return contentType;
    }

    /** Whether the bytes are UTF-8 text. */
    public boolean isText() {
        return this != PARQUET && this != XLSX;
    }
}
