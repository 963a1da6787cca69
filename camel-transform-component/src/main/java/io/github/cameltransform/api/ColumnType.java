package io.github.cameltransform.api;

import java.util.Locale;

/** The types that a table may declare, each with the Java class of its values. */
public enum ColumnType {
    /** {@code String}. */
    STRING,
    /** {@code Long}. */
    INTEGER,
    /** {@code BigDecimal}. */
    DECIMAL,
    /** {@code Double}. */
    FLOAT,
    /** {@code Boolean}. */
    BOOLEAN,
    /** {@code LocalDate}. */
    DATE,
    /** {@code OffsetDateTime}, in UTC. */
    TIMESTAMP,
    /** Jackson's {@code JsonNode}. */
    JSON;

    /** The spelling in a recipe. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
