package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.ColumnType;
import java.util.Optional;

/**
 * A declared column whose type is known.
 *
 * @param temporal whether it holds dates or timestamps, as a query's string column may too
 */
public record DeclaredColumn(
        String name,
        ColumnType type,
        boolean nullable,
        Optional<String> description,
        Optional<String> unit,
        boolean temporal)
        implements Column {
    public DeclaredColumn(
            String name, ColumnType type, boolean nullable, Optional<String> description, Optional<String> unit) {
        this(name, type, nullable, description, unit, type == ColumnType.DATE || type == ColumnType.TIMESTAMP);
    }

    DeclaredColumn asNullable() {
        return new DeclaredColumn(name, type, true, description, unit, temporal);
    }
}
