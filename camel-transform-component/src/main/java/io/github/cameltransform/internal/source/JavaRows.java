package io.github.cameltransform.internal.source;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads maps, records and beans as rows, spelled as Jackson would write them to a file, with their serializers and offsets.
 * A row query keeps Java's types instead, and so has its own reader in {@code rows}.
 */
final class JavaRows {
    private static final ObjectMapper MAPPER = Json.MAPPER
            .copy()
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .registerModule(new SimpleModule()
                    .addSerializer(TemporalAccessor.class, new IsoSerializer())
                    .addSerializer(Timestamp.class, new StdDelegatingSerializer(new WallClock()))
                    .addSerializer(TemporalAmount.class, ToStringSerializer.instance));

    private JavaRows() {}

    static void read(Iterable<?> rows, RowSink sink, SourceErrors errors) {
        if (rows instanceof Table table) {
            table.columns().forEach(column -> sink.column(column.name()));
        }
        KeyedRows keyed = new KeyedRows(sink, errors);
        long number = 1;
        try {
            for (Object row : rows) {
                JsonNode object = MAPPER.valueToTree(rows instanceof Table ? withJsonAsText((Map<?, ?>) row) : row);
                if (!object.isObject()) {
                    throw errors.invalidAt(
                            number,
                            "the row is "
                                    + (row == null
                                            ? "null"
                                            : "a " + row.getClass().getName()) + ". Send maps, records or beans.");
                }
                for (Map.Entry<String, JsonNode> value : object.properties()) {
                    keyed.put(value.getKey(), cell(value.getValue()), number);
                }
                keyed.endRow();
                number++;
            }
        } catch (TransformException e) {
            throw e;
        } catch (RuntimeException | JsonProcessingException e) {
            throw errors.invalidAt(number, "the row cannot be fetched or taken apart: " + e.getMessage());
        }
    }

    // Or the JSON string "1" would become the text 1, which is another JSON value.
    private static Map<Object, @Nullable Object> withJsonAsText(Map<?, ?> row) {
        Map<Object, @Nullable Object> copy = new LinkedHashMap<>(row);
        copy.replaceAll((name, value) -> value instanceof JsonNode json ? json.toString() : value);
        return copy;
    }

    private static @Nullable Cell cell(JsonNode value) throws JsonProcessingException {
        if (value instanceof POJONode embedded && embedded.getPojo() instanceof Cell temporal) {
            return temporal;
        }
        if (value.isDouble() || value.isFloat()) {
            // Unlike Double.toString, this is the same on every JDK.
            return new Cell(
                    Cell.Kind.DOUBLE,
                    value.isFloat()
                            ? NumberOutput.toString(value.floatValue(), true)
                            : NumberOutput.toString(value.doubleValue(), true));
        }
        return switch (value.getNodeType()) {
            case NULL -> null;
            case NUMBER -> new Cell(Cell.Kind.NUMBER, value.decimalValue().toPlainString());
            case BOOLEAN -> new Cell(Cell.Kind.BOOLEAN, value.asText());
            case OBJECT, ARRAY -> new Cell(Cell.Kind.JSON, MAPPER.writeValueAsString(value));
            default -> new Cell(Cell.Kind.STRING, value.asText());
        };
    }

    /** Unlike {@code toString}, it always writes the seconds and never a zone's name, so that SQL can cast it. */
    private static final class IsoSerializer extends JsonSerializer<TemporalAccessor> {
        @Override
        public void serialize(TemporalAccessor value, JsonGenerator json, SerializerProvider provider)
                throws IOException {
            String text = value.toString();
            if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
                text = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(value);
            } else if (value instanceof LocalDateTime) {
                text = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(value);
            }
            json.writeEmbeddedObject(new Cell(Cell.Kind.TEMPORAL, text));
        }
    }

    /** A JDBC timestamp is the database's date and time, which the driver has put in the host's zone. */
    private static final class WallClock extends StdConverter<Timestamp, LocalDateTime> {
        @Override
        public LocalDateTime convert(Timestamp value) {
            return value.toLocalDateTime();
        }
    }
}
