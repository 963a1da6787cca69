package io.github.cameltransform.internal.table;

import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.internal.support.Json;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One row of a table. It marshals with any Jackson mapper, spelled as the JSON formats spell it. */
@JsonSerialize(using = RowSerializer.class)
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
}
