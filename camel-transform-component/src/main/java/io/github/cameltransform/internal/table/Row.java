package io.github.cameltransform.internal.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One row of a table. It marshals with any Jackson mapper, spelled as the JSON formats spell it. */
@JsonSerialize(using = Row.Serializer.class)
final class Row extends AbstractMap<String, @Nullable Object> implements Serializable {
    private static final long serialVersionUID = 1;

    private final LinkedHashMap<String, @Nullable Object> values = new LinkedHashMap<>();

    /** From cells as the text formats spell them. */
    Row(List<DeclaredColumn> columns, List<@Nullable String> cells) {
        for (int i = 0; i < columns.size(); i++) {
            String cell = cells.get(i);
            values.put(
                    columns.get(i).name(),
                    cell == null ? null : value(columns.get(i).type(), cell));
        }
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return Collections.unmodifiableMap(values).entrySet();
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
        return values.get(name);
    }

    private static Object value(ColumnType type, String cell) {
        return switch (type) {
            case STRING -> cell;
            case INTEGER -> Long.valueOf(cell);
            case DECIMAL -> new BigDecimal(cell);
            case FLOAT -> Double.valueOf(cell);
            case BOOLEAN -> Boolean.valueOf(cell);
            case DATE -> LocalDate.parse(cell);
            case TIMESTAMP -> OffsetDateTime.parse(cell);
            case JSON -> Json.parse(cell);
        };
    }

    static final class Serializer extends JsonSerializer<Map<String, @Nullable Object>> {
        @Override
        public void serialize(Map<String, @Nullable Object> row, JsonGenerator json, SerializerProvider provider)
                throws IOException {
            json.writeStartObject();
            for (Entry<String, @Nullable Object> cell : row.entrySet()) {
                json.writeFieldName(cell.getKey());
                Object value = cell.getValue();
                if (value instanceof BigDecimal decimal) {
                    writeDecimal(decimal, json);
                } else if (value instanceof OffsetDateTime timestamp) {
                    json.writeString(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(timestamp));
                } else if (value instanceof LocalDate date) {
                    json.writeString(date.toString());
                } else {
                    provider.defaultSerializeValue(value, json);
                }
            }
            json.writeEndObject();
        }

        // Text avoids an exponent, but a generator that builds a tree would read it as a double.
        private static void writeDecimal(BigDecimal decimal, JsonGenerator json) throws IOException {
            if (json.getOutputTarget() == null) {
                json.writeNumber(decimal);
            } else {
                json.writeNumber(decimal.toPlainString());
            }
        }
    }
}
