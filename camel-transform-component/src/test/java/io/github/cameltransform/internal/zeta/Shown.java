package io.github.cameltransform.internal.zeta;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.stream.Stream;

/** A value with its type, spelt alike whether it comes from DuckDB or from Java. */
final class Shown {
    static final String FAILS = "fails";

    private Shown() {}

    static String ofJava(Object value) {
        if (value == null) {
            return "NULL";
        } else if (value instanceof String text) {
            return "'" + text + "'";
        } else if (value instanceof BigDecimal decimal) {
            return "decimal " + decimal.toPlainString();
        } else if (value instanceof byte[] bytes) {
            return "BLOB " + new String(bytes, UTF_8);
        } else if (value instanceof Object[] array) {
            String element = array instanceof String[]
                    ? "VARCHAR"
                    : array instanceof Long[]
                            ? "BIGINT"
                            : array.getClass().getComponentType().getSimpleName();
            return element.toUpperCase(Locale.ROOT) + "[] "
                    + Stream.of(array)
                            .map(item -> item == null ? "NULL" : item.equals("") ? "''" : item.toString())
                            .toList();
        } else if (value instanceof Long || value instanceof Float || value instanceof Short || value instanceof Byte) {
            return value.getClass().getSimpleName().toLowerCase(Locale.ROOT) + " " + value;
        }
        return value.toString();
    }

    /** From the type, a tilde and DuckDB's text for the value. */
    static String ofDuckDb(String cell) {
        if (cell.isEmpty()) {
            return ofJava(null);
        }
        String[] parts = cell.split("~", 2);
        String text = parts[1];
        String floating = text.replace("inf", "Infinity").replaceFirst("-?nan", "NaN");
        return switch (parts[0].replaceFirst("^DECIMAL\\(\\d+,\\d+\\)$", "DECIMAL")) {
            case "VARCHAR" -> ofJava(text);
            case "BOOLEAN", "INTEGER", "DATE" -> text;
            case "TINYINT" -> ofJava(Byte.valueOf(text));
            case "SMALLINT" -> ofJava(Short.valueOf(text));
            case "BIGINT" -> ofJava(Long.valueOf(text));
            case "FLOAT" -> ofJava(Float.valueOf(floating));
            case "DOUBLE" -> ofJava(Double.valueOf(floating));
            case "DECIMAL" -> ofJava(new BigDecimal(text));
            case "TIME" -> ofJava(LocalTime.parse(text));
            case "TIMESTAMP" -> ofJava(LocalDateTime.parse(text.replace(' ', 'T')));
            case "TIMESTAMP WITH TIME ZONE" -> ofJava(OffsetDateTime.parse(text.replace(' ', 'T')));
            default -> parts[0] + " " + text;
        };
    }
}
