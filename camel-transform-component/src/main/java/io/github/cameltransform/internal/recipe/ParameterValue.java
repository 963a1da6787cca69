package io.github.cameltransform.internal.recipe;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Texts;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A parameter's value in its one spelling, which DuckDB casts exactly and the run record keeps. */
public record ParameterValue(ColumnType type, String text) {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,400}(\\.\\d{0,400})?|\\.\\d{1,400})([eE][-+]?\\d{1,4})?");
    private static final Set<String> NON_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final int MAX_DIGITS = 38;

    /** From text, or from a Java value of the type. Nothing, when it is not of the type. */
    public static Optional<ParameterValue> of(ColumnType type, Object given) {
        try {
            Optional<String> spelled = spelled(type, given).filter(Texts::isStorable);
            return spelled.isEmpty()
                    ? Optional.empty()
                    : canonical(type, spelled.get()).map(text -> new ParameterValue(type, text));
        } catch (DateTimeException | NumberFormatException | JsonProcessingException notOfTheType) {
            return Optional.empty();
        }
    }

    /** What a value must be, for a message. */
    public static String wanted(ColumnType type) {
        return switch (type) {
            case STRING -> "text without NUL characters";
            case INTEGER -> "a whole number of at most 64 bits";
            case DECIMAL -> "a number of at most " + MAX_DIGITS + " digits, such as 12.50";
            case FLOAT -> "a number such as 1.5e3";
            case BOOLEAN -> "true or false";
            case DATE -> "a date such as 2024-03-01";
            case TIMESTAMP -> "a timestamp with a zone, such as 2024-03-01T10:00:00Z";
            case JSON -> "JSON";
        };
    }

    /** A decimal has the digits that it would have as a literal. */
    public String engineType() {
        if (type != ColumnType.DECIMAL) {
            return engineType(type);
        }
        BigDecimal number = new BigDecimal(text);
        return "decimal(" + Math.min(MAX_DIGITS, Math.max(number.precision(), number.scale() + 1)) + ","
                + number.scale() + ")";
    }

    public static String engineType(ColumnType type) {
        return switch (type) {
            case STRING -> "varchar";
            case INTEGER -> "bigint";
            case FLOAT -> "double";
            case TIMESTAMP -> "timestamptz";
            case DECIMAL, BOOLEAN, DATE, JSON -> type.id();
        };
    }

    private static Optional<String> spelled(ColumnType type, Object given) throws JsonProcessingException {
        if (given instanceof CharSequence) {
            return Optional.of(given.toString());
        }
        return switch (type) {
            case STRING -> Optional.empty();
            case INTEGER, DECIMAL, FLOAT ->
                given instanceof Double number
                        ? Optional.of(NumberOutput.toString(number, true))
                        : Optional.of(given).filter(Number.class::isInstance).map(Object::toString);
            case BOOLEAN -> Optional.of(given).filter(Boolean.class::isInstance).map(Object::toString);
            case DATE -> Optional.of(given).filter(LocalDate.class::isInstance).map(Object::toString);
            case TIMESTAMP ->
                given instanceof TemporalAccessor time
                        ? Optional.of(Instant.from(time).toString())
                        : Optional.empty();
            case JSON ->
                Stream.of(Map.class, List.class, JsonNode.class, Number.class, Boolean.class)
                                .anyMatch(kind -> kind.isInstance(given))
                        ? Optional.of(Json.MAPPER.writeValueAsString(given))
                        : Optional.empty();
        };
    }

    private static Optional<String> canonical(ColumnType type, String text) throws JsonProcessingException {
        Optional<String> number = Optional.of(text).filter(NUMBER.asMatchPredicate());
        return switch (type) {
            case STRING -> Optional.of(text);
            case INTEGER -> number.map(Long::parseLong).map(Object::toString);
            case DECIMAL ->
                number.map(BigDecimal::new)
                        .map(value -> value.setScale(Math.max(0, value.scale())))
                        .filter(value -> Math.max(value.precision(), value.scale()) <= MAX_DIGITS)
                        .map(BigDecimal::toPlainString);
            case FLOAT ->
                number.map(Double::valueOf)
                        .filter(Double::isFinite)
                        .map(value -> NumberOutput.toString(value, true))
                        .or(() -> Optional.of(text).filter(NON_FINITE::contains));
            case BOOLEAN -> Optional.of(Names.key(text)).filter(Set.of("true", "false")::contains);
            case DATE -> withinYears(LocalDate.parse(text).toString());
            case TIMESTAMP ->
                withinYears(OffsetDateTime.parse(text.replace(' ', 'T'))
                        .toInstant()
                        .truncatedTo(ChronoUnit.MICROS)
                        .toString());
            case JSON ->
                Optional.of(Json.MAPPER
                                .reader()
                                .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                                .readTree(text))
                        .filter(json -> !json.isMissingNode() && Texts.isStorable(json.toString()))
                        .map(json -> text);
        };
    }

    private static Optional<String> withinYears(String iso) {
        return Optional.of(iso).filter(text -> text.matches("(?!0000)\\d{4}-.*"));
    }
}
