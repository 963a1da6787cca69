package io.github.cameltransform.internal.warehouse.models;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.internal.sandbox.Sandbox;

/** Writes a model's descriptions into the database. */
final class ModelComments {
    private ModelComments() {}

    static void write(Model model, Model.Sql sql, Sandbox session) {
        sql.description()
                .ifPresent(text -> session.update("comment on " + model.kind().inDatabase() + " "
                        + model.name().sql() + " is " + literal(text)));
        sql.columnNotes().forEach(note -> onColumn(model, note.column(), literal(note.text()), session));
    }

    /** For a table that is kept from build to build. */
    static void clear(Model model, Sandbox session) {
        session.update("comment on table " + model.name().sql() + " is null");
        session.query("select column_name from duckdb_columns() where comment is not null"
                        + " and lower(schema_name || '.' || table_name) = lower(" + literal(model.key()) + ")")
                .forEach(row -> onColumn(model, row.get(0), "null", session));
    }

    private static void onColumn(Model model, String column, String value, Sandbox session) {
        session.update("comment on column " + model.name().sql() + "." + identifier(column) + " is " + value);
    }
}
