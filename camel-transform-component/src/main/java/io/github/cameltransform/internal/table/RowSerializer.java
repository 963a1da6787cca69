package io.github.cameltransform.internal.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a row as the JSON formats spell it, so that a mapper needs no module for times. */
public final class RowSerializer extends JsonSerializer<Map<?, ?>> {

    @Override
    public void serialize(Map<?, ?> row, JsonGenerator json, SerializerProvider provider) throws IOException {
        json.writeStartObject();
        for (Map.Entry<?, ?> cell : row.entrySet()) {
            json.writeFieldName(String.valueOf(cell.getKey()));
            write(cell.getValue(), json, provider);
        }
        json.writeEndObject();
    }

    private void write(@Nullable Object value, JsonGenerator json, SerializerProvider provider) throws IOException {
        if (value instanceof BigDecimal decimal) {
            writeDecimal(decimal, json);
        } else if (value instanceof OffsetDateTime timestamp) {
            json.writeString(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(timestamp));
        } else if (value instanceof LocalDateTime timestamp) {
            json.writeString(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(timestamp));
        } else if (value instanceof LocalTime time) {
            json.writeString(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
        } else if (value instanceof LocalDate || value instanceof Duration || value instanceof Period) {
            json.writeString(value.toString());
        } else if (value instanceof Map<?, ?> nested) {
            serialize(nested, json, provider);
        } else if (value instanceof List<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(item, json, provider);
            }
            json.writeEndArray();
        } else {
            provider.defaultSerializeValue(value, json);
        }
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
