package io.github.cameltransform.internal.plan;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.rows.InputRows;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Finds types for a message's columns with which a query binds, where the values leave a choice. Most functions refuse a
 * time of nanoseconds, and some cannot choose an overload for a column or a part that is only NULL.
 */
public record TypeSearch<T>(Function<List<SqlType.Field>, T> bind) {
    private static final List<SqlType> FOR_NULL =
            List.of(SqlType.TIMESTAMP, SqlType.BIGINT, SqlType.VARCHAR, new SqlType.ListOf(SqlType.NULL));
    private static final Pattern WANTS_TYPE = Pattern.compile("Could not choose a best candidate|UNNEST requires");

    private record Attempt<T>(Optional<T> result, Optional<TransformError> error) {
        boolean wantsType() {
            return error.filter(found -> WANTS_TYPE.matcher(found.detail()).find())
                    .isPresent();
        }

        boolean failsElsewhereThan(Attempt<T> other) {
            return !error.equals(other.error)
                    || !error.flatMap(TransformError::excerpt).equals(other.error.flatMap(TransformError::excerpt));
        }
    }

    /** The names are the keys of the columns that the query mentions. */
    public T firstThatBinds(List<SqlType.Field> given, Set<String> names) {
        Attempt<T> best = attempt(given);
        SqlType.Struct row = new SqlType.Struct(InputRows.withoutNanoseconds(given));
        if (best.result().isEmpty() && !row.fields().equals(given)) {
            best = attempt(row.fields());
        }
        List<Boolean> open = new ArrayList<>();
        findOpenLeaves(row, false, names, open);
        Map<Integer, SqlType> chosen = new HashMap<>();
        // DuckDB does not report ambiguities in the order of the columns, so go round until none is settled.
        for (int before = -1; before < chosen.size(); ) {
            before = chosen.size();
            for (int leaf = 0; leaf < open.size() && best.wantsType(); leaf++) {
                if (open.get(leaf) && !chosen.containsKey(leaf)) {
                    best = retype(row, chosen, leaf, best);
                }
            }
        }
        Attempt<T> last = best;
        return last.result().orElseThrow(() -> last.error().orElseThrow().exception());
    }

    public static boolean isBinderError(TransformException e) {
        return e.error().reason().equals(Optional.of("BINDER_ERROR"));
    }

    /** For each leaf, in the order of {@link SqlType#withLeaves}: whether it is NULL and the query names its field. */
    private static void findOpenLeaves(SqlType type, boolean named, Set<String> names, List<Boolean> open) {
        if (type instanceof SqlType.Struct struct) {
            struct.fields()
                    .forEach(field ->
                            findOpenLeaves(field.type(), names.contains(Names.key(field.name())), names, open));
        } else if (type instanceof SqlType.ListOf list) {
            findOpenLeaves(list.element(), named, names, open);
        } else if (type instanceof SqlType.MapOf map) {
            findOpenLeaves(map.key(), named, names, open);
            findOpenLeaves(map.value(), named, names, open);
        } else {
            open.add(named && type.equals(SqlType.NULL));
        }
    }

    /** Keeps the first type that gets the binder past the present ambiguity. */
    private Attempt<T> retype(SqlType.Struct row, Map<Integer, SqlType> chosen, int leaf, Attempt<T> present) {
        for (SqlType type : FOR_NULL) {
            chosen.put(leaf, type);
            AtomicInteger place = new AtomicInteger();
            SqlType retyped = row.withLeaves(old -> chosen.getOrDefault(place.getAndIncrement(), old));
            Attempt<T> next = attempt(((SqlType.Struct) retyped).fields());
            if (next.result().isPresent() || (next.wantsType() && next.failsElsewhereThan(present))) {
                return next;
            }
        }
        chosen.remove(leaf);
        return present;
    }

    private Attempt<T> attempt(List<SqlType.Field> columns) {
        try {
            return new Attempt<>(Optional.of(bind.apply(List.copyOf(columns))), Optional.empty());
        } catch (TransformException e) {
            if (!isBinderError(e)) {
                throw e;
            }
            return new Attempt<>(Optional.empty(), Optional.of(e.error()));
        }
    }
}
