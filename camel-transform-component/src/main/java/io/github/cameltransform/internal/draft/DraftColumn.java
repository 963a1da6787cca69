package io.github.cameltransform.internal.draft;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.internal.source.infer.StatedType;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.InferredTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A column of the recipe that is being written.
 *
 * @param sql gives its value from the source's column
 * @param stated present if the source types it, and not the step
 * @param notes what its author should know or decide
 */
record DraftColumn(String name, ColumnType type, String sql, Optional<StatedType> stated, List<String> notes) {
    private static final String NAME_THE_ZONE = "name their zone.";

    DraftColumn(String name, ColumnType type, String sql, List<String> notes) {
        this(name, type, sql, Optional.empty(), notes);
    }

    /** The same values, typed by the source and not by the step. */
    DraftColumn typedBy(StatedType entry, String source) {
        return new DraftColumn(
                name,
                type,
                reference(source, name),
                Optional.of(entry),
                notes.stream()
                        .map(note ->
                                note.replace(NAME_THE_ZONE, "state timestamp_ntz and name their zone in the step."))
                        .toList());
    }
    /** How a step names a column of the source. */
    static String reference(String source, String column) {
        return (Vetter.isReservedWord(column) ? identifier(source) + "." : "") + identifier(column);
    }

    /** From SQL of any type, to one that a table can hold without loss. */
    static DraftColumn of(String name, String sql, SqlType type, List<String> notes) {
        if (type.isLocalTimestamp() && !type.equals(SqlType.TIMESTAMP_NS)) {
            String note = "These times have no zone, and are taken as UTC. If they are local, " + NAME_THE_ZONE;
            return new DraftColumn(
                    name,
                    ColumnType.TIMESTAMP,
                    sql + (type.equals(SqlType.TIMESTAMP) ? "" : "::timestamp") + " at time zone 'UTC'",
                    Stream.concat(notes.stream(), Stream.of(note)).toList());
        }
        if (type.isNested() && type.equals(type.withLeaves(leaf -> isExactInJson(leaf) ? leaf : SqlType.NULL))) {
            return new DraftColumn(name, ColumnType.JSON, "to_json(" + sql + ")", notes);
        }
        InferredTable.Spelled held = InferredTable.spell(sql, type);
        // FLOAT is accepted, but would gain digits that the file does not show.
        boolean fits = Contract.accepts(held.type(), type.sql()) && !type.equals(SqlType.FLOAT);
        return new DraftColumn(name, held.type(), fits ? sql : held.sql(), notes);
    }

    // For these, DuckDB's own writer will do, and is easier to read than ours.
    private static boolean isExactInJson(SqlType leaf) {
        return Stream.of(ColumnType.STRING, ColumnType.INTEGER, ColumnType.BOOLEAN, ColumnType.DATE)
                .anyMatch(type -> Contract.accepts(type, leaf.sql()));
    }
}
