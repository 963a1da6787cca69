package io.github.cameltransform.internal.source;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps, records and beans as rows of text. The columns are the union of their keys, in order of first appearance. */
final class JavaRows {
    private static final ObjectMapper MAPPER = Json.MAPPER
            .copy()
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .registerModule(new SimpleModule()
                    .addSerializer(TemporalAccessor.class, new IsoSerializer())
                    .addSerializer(TemporalAmount.class, ToStringSerializer.instance));

    private JavaRows() {}

    /** Writes the rows, and gives the names of the columns. */
    static List<String> stage(Iterable<?> rows, StagedRows staged, SourceErrors errors) {
        List<String> columns = new ArrayList<>();
        Map<String, Integer> places = new HashMap<>();
        if (rows instanceof Table table) {
            table.columns().forEach(column -> place(column.name(), columns, places));
        }
        long number = 0;
        for (Object row : rows) {
            JsonNode object = toObject(row, ++number, errors);
            for (String name : Names.repeated(
                    object.propertyStream().map(Map.Entry::getKey).toList())) {
                throw errors.invalidAt(number, "two columns are named " + name + ". Rename one.");
            }
            object.fieldNames().forEachRemaining(name -> place(name, columns, places));
            @Nullable String[] cells = new String[columns.size()];
            object.forEachEntry((name, value) -> cells[place(name, columns, places)] = text(value));
            staged.add(Arrays.asList(cells));
        }
        if (columns.stream().anyMatch(name -> name.isEmpty() || name.indexOf('\0') >= 0)) {
            throw errors.invalid("has a column whose name is empty or holds a NUL character. Rename it.");
        }
        return columns;
    }

    private static int place(String name, List<String> columns, Map<String, Integer> places) {
        return places.computeIfAbsent(Names.key(name), key -> {
            columns.add(name);
            return columns.size() - 1;
        });
    }

    private static JsonNode toObject(@Nullable Object row, long number, SourceErrors errors) {
        try {
            JsonNode object = MAPPER.valueToTree(row);
            if (!object.isObject()) {
                throw errors.invalidAt(
                        number,
                        "the row is "
                                + (row == null ? "null" : "a " + row.getClass().getName())
                                + ". Send maps, records or beans.");
            }
            return object;
        } catch (IllegalArgumentException e) {
            throw errors.invalidAt(number, "the row cannot be taken apart: " + e.getMessage());
        }
    }

    private static @Nullable String text(JsonNode value) {
        if (value.isNull()) {
            return null;
        }
        if (value.isBigDecimal()) {
            return value.decimalValue().toPlainString();
        }
        return value.isValueNode() ? value.asText() : value.toString();
    }

    /** Unlike {@code toString}, it always writes the seconds and never a zone's name, so that SQL can cast it. */
    private static final class IsoSerializer extends JsonSerializer<TemporalAccessor> {
        @Override
        public void serialize(TemporalAccessor value, JsonGenerator json, SerializerProvider provider)
                throws IOException {
            if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
                json.writeString(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(value));
            } else if (value instanceof LocalDateTime) {
                json.writeString(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(value));
            } else {
                json.writeString(value.toString());
            }
        }
    }
}
