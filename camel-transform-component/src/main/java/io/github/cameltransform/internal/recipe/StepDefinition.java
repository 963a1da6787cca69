package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.api.Dialect;
import java.util.List;
import java.util.Optional;

/** A step as the recipe states it. */
public record StepDefinition(String id, Kind kind, Body body) {
    /** Each has the body of its name. Java 17 can hold a switch to every constant of an enum, but not to every type. */
    public enum Kind {
        SQL("sql"),
        ADD_COLUMNS("addColumns"),
        DROP_COLUMNS("dropColumns"),
        RENAME_COLUMNS("renameColumns"),
        CAST_COLUMNS("castColumns"),
        QUERY("query");

        /** The one that holds its body in a recipe. */
        final String member;

        Kind(String member) {
            this.member = member;
        }
    }

    public sealed interface Body {}

    public record Sql(String text) implements Body {}

    /** A row query. Without an input it reads the step before it, or the only source. */
    public record Query(String text, Dialect dialect, Optional<String> input) implements Body {}

    public sealed interface ColumnOperation extends Body {
        String from();
    }

    /** A column, with its expression, its new name or its type. */
    public record Item(String column, String text) {}

    public record AddColumns(String from, List<Item> expressions) implements ColumnOperation {}

    public record DropColumns(String from, List<String> columns) implements ColumnOperation {}

    public record RenameColumns(String from, List<Item> newNames) implements ColumnOperation {}

    public record CastColumns(String from, List<Item> types) implements ColumnOperation {}
}
