package io.github.cameltransform.internal.draft;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.InferredTable;
import java.util.List;
import java.util.stream.Stream;

/**
 * A column of the recipe that is being written.
 *
 * @param sql gives its value from the source's column
 * @param notes what its author should know or decide
 */
record DraftColumn(String name, ColumnType type, String sql, List<String> notes) {
    /** How a step names a column of the source. */
    static String reference(String source, String column) {
        return (Vetter.isReservedWord(column) ? identifier(source) + "." : "") + identifier(column);
    }

    /** From SQL of any type, to one that a table can hold without loss. */
    static DraftColumn of(String name, String sql, SqlType type, List<String> notes) {
        if (type.isLocalTimestamp() && !type.equals(SqlType.TIMESTAMP_NS)) {
            String note = "These times have no zone, and are taken as UTC. If they are local, name their zone.";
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
