package io.github.cameltransform.internal.run;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.rows.InputRows;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds types for a message's columns with which a query binds, where the values leave a choice. Most functions refuse a
 * time of nanoseconds, and some cannot choose an overload for a column that is only NULL.
 */
record Retyping<T>(Function<List<SqlType.Field>, T> bind) {
    private static final List<SqlType> FOR_NULL = List.of(SqlType.TIMESTAMP, SqlType.BIGINT, SqlType.VARCHAR);

    private record Attempt<T>(Optional<T> result, Optional<TransformError> error) {
        boolean isAmbiguous() {
            return error.filter(found -> found.detail().contains("Could not choose a best candidate"))
                    .isPresent();
        }

        boolean failsElsewhereThan(Attempt<T> other) {
            return !error.equals(other.error)
                    || !error.flatMap(TransformError::excerpt).equals(other.error.flatMap(TransformError::excerpt));
        }
    }

    /** The names are the keys of the columns that the query mentions. */
    T firstThatBinds(List<SqlType.Field> given, Set<String> names) {
        Attempt<T> best = attempt(given);
        List<SqlType.Field> columns = new ArrayList<>(InputRows.withoutNanoseconds(given));
        if (best.result().isEmpty() && !columns.equals(given)) {
            best = attempt(columns);
        }
        // DuckDB does not report ambiguities in the order of the columns, so go round until none is settled.
        for (List<SqlType.Field> before = List.of(); !before.equals(columns); ) {
            before = List.copyOf(columns);
            for (int i = 0; i < columns.size() && best.isAmbiguous(); i++) {
                if (columns.get(i).type().equals(SqlType.NULL)
                        && names.contains(Names.key(columns.get(i).name()))) {
                    best = retype(columns, i, best);
                }
            }
        }
        Attempt<T> last = best;
        return last.result().orElseThrow(() -> last.error().orElseThrow().exception());
    }

    /** Keeps the first type that gets the binder past the present ambiguity. */
    private Attempt<T> retype(List<SqlType.Field> columns, int index, Attempt<T> present) {
        SqlType.Field column = columns.get(index);
        for (SqlType type : FOR_NULL) {
            columns.set(index, new SqlType.Field(column.name(), type));
            Attempt<T> next = attempt(columns);
            if (next.result().isPresent() || (next.isAmbiguous() && next.failsElsewhereThan(present))) {
                return next;
            }
        }
        columns.set(index, column);
        return present;
    }

    private Attempt<T> attempt(List<SqlType.Field> columns) {
        try {
            return new Attempt<>(Optional.of(bind.apply(List.copyOf(columns))), Optional.empty());
        } catch (TransformException e) {
            if (!e.error().reason().equals(Optional.of("BINDER_ERROR"))) {
                throw e;
            }
            return new Attempt<>(Optional.empty(), Optional.of(e.error()));
        }
    }
}
