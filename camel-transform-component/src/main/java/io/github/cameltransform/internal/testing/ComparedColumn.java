package io.github.cameltransform.internal.testing;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.internal.recipe.ParameterValue;
import io.github.cameltransform.internal.recipe.TestDefinition;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Yaml;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A column of a result, which gives equal values one spelling: 1.50 is 1.5, and an instant is the same in any zone. */
public record ComparedColumn(String name, ColumnType type) {
    static final String NULL = "NULL";

    private static final Pattern FINER_THAN_MICROS = Pattern.compile("\\.\\d{6}0*[1-9]");
    private static final Pattern PLAIN_TEXT =
            Pattern.compile("(?!(?i:null)$)[^\\p{C}\\p{Z}\"]++( [^\\p{C}\\p{Z}\"]++)*+");

    /**
     * A value as a diff shows it.
     *
     * @param key equal for equal values
     */
    record Value(String key, String shown) {}

    Value actual(@Nullable String text) {
        if (text == null) {
            return new Value(NULL, NULL);
        }
        // What no test could spell, such as an infinite date, is at least shown.
        return valueOf(text).orElseGet(() -> new Value(text, text));
    }

    Value expected(TestDefinition.Row row) {
        String text = row.valueOf(name).map(TestDefinition.Cell::text).orElse("");
        if (type == ColumnType.TIMESTAMP && FINER_THAN_MICROS.matcher(text).find()) {
            throw ErrorCode.RUN_RECIPE_INVALID
                    .error("expect gives " + name + " the value " + quoted(text)
                            + ", but a timestamp holds only microseconds. Write at most six decimals.")
                    .withColumn(name)
                    .exception();
        }
        return row.valueOf(name)
                .map(cell -> valueOf(type == ColumnType.JSON ? cell.json() : cell.text())
                        .orElseThrow(() -> ErrorCode.RUN_RECIPE_INVALID
                                .error("expect gives " + name + " the value " + quoted(cell.text())
                                        + ", but the column holds " + ParameterValue.wanted(type)
                                        + ". Mend the value, or write null.")
                                .withColumn(name)
                                .exception()))
                .orElseGet(() -> actual(null));
    }

    private Optional<Value> valueOf(String text) {
        return switch (type) {
            case STRING -> Optional.of(same(PLAIN_TEXT.matcher(text).matches() ? text : quoted(text)));
            case INTEGER, DECIMAL -> number(text).map(key -> new Value(key, text));
            case FLOAT -> canonical(text).map(shown -> new Value(shown.equals("-0.0") ? "0.0" : shown, shown));
            case BOOLEAN, DATE -> canonical(text).map(ComparedColumn::same);
            case TIMESTAMP ->
                canonical(text)
                        .or(() -> canonical(text + "Z"))
                        .or(() -> canonical(text + "T00:00Z"))
                        .map(ComparedColumn::same);
            case JSON ->
                canonical(text)
                        .map(Json::parse)
                        .map(json -> new Value(json.isNull() ? NULL : keyOf(json), json.toString()));
        };
    }

    private Optional<String> canonical(String text) {
        return ParameterValue.of(type, text).map(ParameterValue::text);
    }

    private static Optional<String> number(String text) {
        try {
            return Optional.of(new BigDecimal(text).stripTrailingZeros().toString());
        } catch (NumberFormatException | ArithmeticException notANumber) {
            return Optional.empty();
        }
    }

    private static String keyOf(JsonNode json) {
        if (json.isObject()) {
            return json.propertyStream()
                    .map(member -> quoted(member.getKey()) + ":" + keyOf(member.getValue()))
                    .sorted()
                    .collect(joining(",", "{", "}"));
        }
        if (json.isArray()) {
            return json.valueStream().map(ComparedColumn::keyOf).collect(joining(",", "[", "]"));
        }
        return json.isNumber() ? json.decimalValue().stripTrailingZeros().toString() : json.toString();
    }

    private static String quoted(String text) {
        return Yaml.quoted(text);
    }

    private static Value same(String text) {
        return new Value(text, text);
    }
}
