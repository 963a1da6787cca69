package io.github.cameltransform.internal.source.stage;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.POJONode;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.KeyedRows;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.support.JavaScalars;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads maps, records and beans as rows, spelled as Jackson would write them to a file, with their serializers and offsets.
 * A row query keeps Java's types instead, and so has its own reader in {@code rows}.
 */
public final class JavaRows {
    private static final ObjectMapper MAPPER = Json.MAPPER
            .copy()
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .registerModule(new SimpleModule()
                    .addSerializer(TemporalAccessor.class, new TimeSerializer(Cell.Kind.TEMPORAL))
                    .addSerializer(Timestamp.class, new TimeSerializer(Cell.Kind.TEMPORAL))
                    .addSerializer(Time.class, new TimeSerializer(Cell.Kind.STRING))
                    .addSerializer(TemporalAmount.class, new TimeSerializer(Cell.Kind.STRING)));

    private JavaRows() {}

    public static void read(Iterable<?> rows, RowSink sink, SourceErrors errors) {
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
                keyed.endRow(InputRow.at(number));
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
            return new Cell(Cell.Kind.DOUBLE, JavaScalars.text(value.numberValue()));
        }
        return switch (value.getNodeType()) {
            case NULL -> null;
            case NUMBER -> new Cell(Cell.Kind.NUMBER, value.decimalValue().toPlainString());
            case BOOLEAN -> new Cell(Cell.Kind.BOOLEAN, value.asText());
            case OBJECT, ARRAY -> new Cell(Cell.Kind.JSON, MAPPER.writeValueAsString(value));
            default -> new Cell(Cell.Kind.STRING, value.asText());
        };
    }

    /** For the times that Jackson would refuse, or cut short. */
    private static final class TimeSerializer extends JsonSerializer<Object> {
        private final Cell.Kind kind;

        TimeSerializer(Cell.Kind kind) {
            this.kind = kind;
        }

        @Override
        public void serialize(Object time, JsonGenerator json, SerializerProvider provider) throws IOException {
            json.writeEmbeddedObject(new Cell(kind, JavaScalars.text(time)));
        }
    }
}
