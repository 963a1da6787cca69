package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.ColumnType;
import java.util.Optional;

/** A declared column whose type is known. */
public record DeclaredColumn(
        String name, ColumnType type, boolean nullable, Optional<String> description, Optional<String> unit)
        implements Column {
    DeclaredColumn asNullable() {
        return new DeclaredColumn(name, type, true, description, unit);
    }
}
