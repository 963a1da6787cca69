package io.github.cameltransform.internal.plan;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds types with which a recipe binds for the typed columns that have no value, once VARCHAR has failed. They start
 * as NULL, which fits most places. What is computed from a NULL may still have another type than the table declares.
 */
final class EmptyColumnTypes {
    private static final List<SqlType> CANDIDATES = List.of(
            new SqlType.Decimal(18, 0),
            SqlType.DOUBLE,
            SqlType.BIGINT,
            SqlType.DATE,
            SqlType.TIMESTAMPTZ,
            SqlType.VARCHAR);
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");

    /** So that a wide source does not keep a faulty recipe from its error for long. */
    private static final int MOST_COLUMNS_TRIED = 32;

    private final List<Relation.Source> sources;
    private final BiFunction<List<Relation.Source>, Problems, Binder.Binding> bind;

    private final Set<String> words;

    /** The types are a struct for each source, of its columns that are not left as they were read. */
    record Attempt(List<SqlType.Field> types, Binder.Binding binding, List<TransformError> problems) {
        boolean getsFurtherThan(Attempt other) {
            return Comparator.<Attempt>comparingInt(
                                    attempt -> attempt.binding().steps().size())
                            .thenComparingInt(attempt -> -attempt.problems().size())
                            .compare(this, other)
                    > 0;
        }
    }

    EmptyColumnTypes(
            String recipe,
            List<Relation.Source> sources,
            BiFunction<List<Relation.Source>, Problems, Binder.Binding> bind) {
        String text = Names.key(recipe);
        this.sources = sources;
        this.bind = bind;
        this.words = Stream.concat(
                        WORD.matcher(text).results().map(MatchResult::group),
                        sources.stream()
                                .flatMap(source -> source.undecided().stream())
                                .map(column -> Names.key(column.name()))
                                .filter(text::contains))
                .collect(Collectors.toSet());
    }

    /** The attempt that gets furthest, which is the given one unless another does better. */
    Attempt improve(Attempt asRead) {
        List<SqlType.Field> types = sources.stream()
                .filter(source -> !source.undecided().isEmpty())
                .map(source -> new SqlType.Field(source.name(), new SqlType.Struct(source.undecided())))
                .toList();
        Attempt best = withOverloadsSettled(types);
        List<String> named = sources.stream()
                .flatMap(source -> source.undecided().stream())
                .map(column -> Names.key(column.name()))
                .filter(words::contains)
                .distinct()
                .limit(MOST_COLUMNS_TRIED)
                .toList();
        for (String column : named) {
            List<SqlType.Field> before = types;
            for (int i = 0; i < CANDIDATES.size() && !best.problems().isEmpty(); i++) {
                List<SqlType.Field> candidate = with(before, column, CANDIDATES.get(i));
                Attempt next = withOverloadsSettled(candidate);
                if (next.getsFurtherThan(best)) {
                    best = next;
                    types = candidate;
                }
            }
        }
        return best.getsFurtherThan(asRead) ? best : asRead;
    }

    static List<Relation.Source> retyped(List<Relation.Source> sources, List<SqlType.Field> types) {
        return sources.stream()
                .map(source -> SqlType.Field.find(types, source.name())
                        .map(columns -> QueryPlan.withTypes(source, ((SqlType.Struct) columns.type()).fields()))
                        .orElse(source))
                .toList();
    }

    private Attempt withOverloadsSettled(List<SqlType.Field> types) {
        List<Attempt> tried = new ArrayList<>();
        TypeSearch<Attempt> search = new TypeSearch<>(chosen -> {
            Problems problems = new Problems();
            Binder.Binding binding = bind.apply(retyped(sources, chosen), problems);
            Attempt attempt = new Attempt(chosen, binding, problems.all());
            tried.add(attempt);
            if (!problems.isEmpty()
                    && TypeSearch.isBinderError(problems.all().get(0).exception())) {
                throw problems.all().get(0).exception();
            }
            return attempt;
        });
        try {
            return search.firstThatBinds(types, words);
        } catch (TransformException e) {
            if (tried.isEmpty() || !TypeSearch.isBinderError(e)) {
                throw e;
            }
            return tried.get(0);
        }
    }

    // Columns of one name in several sources are mostly joined or stacked, so they change together.
    private static List<SqlType.Field> with(List<SqlType.Field> types, String key, SqlType type) {
        UnaryOperator<SqlType.Field> change = column -> Names.key(column.name()).equals(key)
                ? new SqlType.Field(
                        column.name(), column.type().withLeaves(leaf -> leaf.equals(SqlType.NULL) ? type : leaf))
                : column;
        return types.stream()
                .map(source -> new SqlType.Field(
                        source.name(),
                        new SqlType.Struct(((SqlType.Struct) source.type())
                                .fields().stream().map(change).toList())))
                .toList();
    }
}
