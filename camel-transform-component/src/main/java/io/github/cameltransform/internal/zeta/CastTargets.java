package io.github.cameltransform.internal.zeta;

import static io.github.cameltransform.internal.sql.SqlType.BIGINT;
import static io.github.cameltransform.internal.sql.SqlType.BLOB;
import static io.github.cameltransform.internal.sql.SqlType.BOOLEAN;
import static io.github.cameltransform.internal.sql.SqlType.DATE;
import static io.github.cameltransform.internal.sql.SqlType.DOUBLE;
import static io.github.cameltransform.internal.sql.SqlType.FLOAT;
import static io.github.cameltransform.internal.sql.SqlType.INTEGER;
import static io.github.cameltransform.internal.sql.SqlType.SMALLINT;
import static io.github.cameltransform.internal.sql.SqlType.TIME;
import static io.github.cameltransform.internal.sql.SqlType.TIMESTAMP;
import static io.github.cameltransform.internal.sql.SqlType.TIMESTAMPTZ;
import static io.github.cameltransform.internal.sql.SqlType.TINYINT;
import static io.github.cameltransform.internal.sql.SqlType.VARCHAR;
import static java.util.Objects.requireNonNullElse;

import io.github.cameltransform.internal.sql.SqlType;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of the types that a CAST can give. */
final class CastTargets {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d{1,2})(?:,(\\d{1,2}))?\\)");

    private CastTargets() {}

    static SqlType named(String written) {
        String name = written.toUpperCase(Locale.ROOT).replace(" ", "");
        // Zeta ignores the length.
        return switch (name.replaceFirst("^VARCHAR\\(\\d+\\)$", "VARCHAR")) {
            case "STRING", "VARCHAR" -> VARCHAR;
            case "BOOLEAN" -> BOOLEAN;
            case "BYTE", "TINYINT" -> TINYINT;
            case "SMALLINT" -> SMALLINT;
            case "INT", "INTEGER" -> INTEGER;
            case "LONG", "BIGINT" -> BIGINT;
            case "FLOAT" -> FLOAT;
            case "DOUBLE" -> DOUBLE;
            case "DATE" -> DATE;
            case "TIME" -> TIME;
            case "TIMESTAMP", "DATETIME" -> TIMESTAMP;
            case "TIMESTAMP_TZ", "TIMESTAMPTZ" -> TIMESTAMPTZ;
            case "JSON" -> SqlType.JSON;
            case "BYTES", "BINARY" -> BLOB;
            default ->
                decimal(name)
                        .orElseThrow(
                                () -> Refusal.invalid(
                                        "casts to " + written
                                                + ", which is not a type in Zeta. Use STRING, BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE,"
                                                + " TIME, TIMESTAMP, TIMESTAMP_TZ, BYTES, JSON, or DECIMAL(p, s) with p from 1 to 38 and s up to p."));
        };
    }

    private static Optional<SqlType> decimal(String name) {
        Matcher match = DECIMAL.matcher(name);
        if (!match.matches()) {
            return Optional.empty();
        }
        int precision = Integer.parseInt(match.group(1));
        int scale = Integer.parseInt(requireNonNullElse(match.group(2), "0"));
        boolean possible = precision >= 1 && precision <= SqlType.Decimal.MAX_PRECISION && scale <= precision;
        return possible ? Optional.of(new SqlType.Decimal(precision, scale)) : Optional.empty();
    }
}
