package io.github.cameltransform.api;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One SELECT over the rows of a message, which it reads as {@code dual}. Immutable. */
public final class RowQuery {
    private final String sql;
    private final Dialect dialect;
    private final String input;
    private final String output;

    private RowQuery(String sql, Dialect dialect, String input, String output) {
        if (input.isEmpty() || output.isEmpty()) {
            throw new IllegalArgumentException("The name of a query's input or output cannot be empty.");
        }
        this.sql = sql;
        this.dialect = dialect;
        this.input = input;
        this.output = output;
    }

    /** In DuckDB's dialect. It is held to the size of a recipe. */
    public static RowQuery of(String sql) {
        return new RowQuery(Recipe.of(sql).text(), Dialect.DUCKDB, "dual", "table");
    }

    public RowQuery withDialect(Dialect dialect) {
        return new RowQuery(sql, dialect, input, output);
    }

    /** A second name by which the query may read its input. */
    public RowQuery withInput(String input) {
        return new RowQuery(sql, dialect, input, output);
    }

    /** The name of the result; by default {@code table}. */
    public RowQuery withOutput(String output) {
        return new RowQuery(sql, dialect, input, output);
    }

    public String sql() {
        return sql;
    }

    public Dialect dialect() {
        return dialect;
    }

    public String input() {
        return input;
    }

    public String output() {
        return output;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowQuery query
                && sql.equals(query.sql)
                && dialect == query.dialect
                && input.equals(query.input)
                && output.equals(query.output);
    }

    @Override
    public int hashCode() {
        return Objects.hash(sql, dialect, input, output);
    }

    @Override
    public String toString() {
        return sql;
    }
}
