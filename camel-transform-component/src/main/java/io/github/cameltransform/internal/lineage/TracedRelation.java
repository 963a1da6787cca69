package io.github.cameltransform.internal.lineage;

import io.github.cameltransform.internal.sql.SqlType;
import java.util.List;
import java.util.Optional;

/** A source, a step, a model or a recipe's table, with what feeds each column directly. */
public record TracedRelation(String name, Role role, Optional<String> description, List<Column> columns) {
    public enum Role {
        /** Its data comes from outside. */
        SOURCE,
        /** Only a way to an output. */
        STEP,
        OUTPUT
    }

    public record Column(SqlType.Field field, Optional<String> description, Feeds feeds) {
        public String name() {
            return field.name();
        }
    }

    public static TracedRelation source(String name, List<SqlType.Field> columns) {
        return new TracedRelation(
                name,
                Role.SOURCE,
                Optional.empty(),
                columns.stream()
                        .map(column -> new Column(column, Optional.empty(), Feeds.NONE))
                        .toList());
    }

    Feeds.Origin originOf(Column column) {
        return new Feeds.Origin(name, column.name());
    }

    /** As a query that reads it sees it. */
    Shape shape() {
        return Shape.of(columns.stream()
                .map(column -> new Slot(
                        column.name(),
                        Slot.Width.ONE,
                        Feeds.copyOf(originOf(column)),
                        column.field().type() instanceof SqlType.ListOf))
                .toList());
    }
}
