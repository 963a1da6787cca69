package io.github.cameltransform.internal.columns;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.recipe.StepDefinition;
import io.github.cameltransform.internal.sql.Expression;
import io.github.cameltransform.internal.sql.FrontEnd;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.sql.TargetType;
import io.github.cameltransform.internal.support.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Compiles one column step. What can be refused without the input's columns is refused at once. */
public final class ColumnSteps {
    private final Snippet step;
    private final String from;

    public ColumnSteps(Snippet step, String from, List<String> relations) {
        this.step = step;
        this.from = from;
        if (!Names.keys(relations).contains(Names.key(from))) {
            throw refusal(
                            "E-REF-001",
                            "reads from " + from + ", which is no source and no earlier step. It can read: "
                                    + Names.list(relations) + ".")
                    .exception();
        }
    }

    /** An expression that needs the result of one before it starts a new CTE; none may hide a relation that they read. */
    public FrontEnd add(List<StepDefinition.Item> items, List<Expression> expressions, List<String> relations) {
        requireSome(items, "columns");
        return columns -> {
            Set<String> present = new HashSet<>(Names.keys(SqlType.Field.names(columns)));
            StringJoiner stages = new StringJoiner(", ", "with ", "");
            String previous = from;
            for (int i = 0; i < items.size(); ) {
                String stage = Names.unused("added_" + i, relations);
                Set<String> computed = new HashSet<>();
                StringJoiner replaced = new StringJoiner(", ", "* replace (", ")").setEmptyValue("*");
                StringBuilder added = new StringBuilder();
                do {
                    String column = items.get(i).column();
                    String value = expressions.get(i).sql() + " as " + identifier(column);
                    computed.add(Names.key(column));
                    if (present.add(Names.key(column))) {
                        added.append(", ").append(value);
                    } else {
                        replaced.add(value);
                    }
                    i++;
                } while (i < items.size()
                        && !computed.contains(Names.key(items.get(i).column()))
                        && !expressions.get(i).mayRead(computed, from));
                stages.add(identifier(stage) + " as (select " + replaced + added + " from " + identifier(previous)
                        + " as " + identifier(from) + ")");
                previous = stage;
            }
            return stages + " select * from " + identifier(previous);
        };
    }

    public FrontEnd drop(List<String> names) {
        requireSome(names, "columns");
        Set<String> dropped = Names.keys(names);
        return columns -> {
            requirePresent("drops", names, columns);
            List<SqlType.Field> kept = columns.stream()
                    .filter(column -> !dropped.contains(Names.key(column.name())))
                    .toList();
            if (kept.isEmpty()) {
                throw refusal(
                                "E-SCHEMA-002",
                                "drops every column of " + from + ": " + Names.list(names) + ". Keep one.")
                        .exception();
            }
            return select(kept, column -> identifier(column.name()));
        };
    }

    public FrontEnd rename(List<StepDefinition.Item> mappings) {
        requireSome(mappings, "mappings");
        requireDistinct(mappings.stream().map(StepDefinition.Item::text).toList());
        Map<String, String> newNames = byColumn(mappings, StepDefinition.Item::text);
        Function<SqlType.Field, String> newName =
                column -> newNames.getOrDefault(Names.key(column.name()), column.name());
        return columns -> {
            requirePresent("renames", namesOf(mappings), columns);
            requireDistinct(columns.stream().map(newName).toList());
            // Qualified, so that a new name is never taken for the old one that it swaps with.
            return select(
                    columns,
                    column -> identifier(from) + "." + identifier(column.name()) + " as "
                            + identifier(newName.apply(column)));
        };
    }

    public FrontEnd cast(List<StepDefinition.Item> items) {
        requireSome(items, "columns");
        Map<String, SqlType> targets = byColumn(
                items,
                item -> TargetType.parse(item.text())
                        .orElseThrow(() -> refusal(
                                        "E-TYPE-001",
                                        "casts " + item.column() + " to " + item.text()
                                                + ", which is not a type. Write one of: " + TargetType.CHOICES + ".")
                                .withColumn(item.column())
                                .exception()));
        return columns -> {
            requirePresent("casts", namesOf(items), columns);
            return select(columns, column -> {
                String name = identifier(column.name());
                SqlType target = targets.get(Names.key(column.name()));
                return target == null ? name : LenientCast.of(name, column.type(), target) + " as " + name;
            });
        };
    }

    private String select(List<SqlType.Field> columns, Function<SqlType.Field, String> item) {
        return columns.stream().map(item).collect(joining(", ", "select ", " from " + identifier(from)));
    }

    private static <V> Map<String, V> byColumn(
            List<StepDefinition.Item> items, Function<StepDefinition.Item, V> value) {
        return items.stream().collect(Collectors.toMap(item -> Names.key(item.column()), value));
    }

    private static List<String> namesOf(List<StepDefinition.Item> items) {
        return items.stream().map(StepDefinition.Item::column).toList();
    }

    private void requireSome(List<?> items, String member) {
        if (items.isEmpty()) {
            throw refusal("E-LIST-001", "has no " + member + ". List one, or remove the step.")
                    .exception();
        }
    }

    private void requirePresent(String verb, List<String> names, List<SqlType.Field> columns) {
        List<String> existing = SqlType.Field.names(columns);
        Set<String> keys = Names.keys(existing);
        for (String name : names) {
            if (!keys.contains(Names.key(name))) {
                throw refusal(
                                "E-COL-001",
                                verb + " " + name + ", which " + from + " does not have. It has: "
                                        + Names.list(existing) + ".")
                        .withColumn(name)
                        .exception();
            }
        }
    }

    private void requireDistinct(List<String> names) {
        Names.repeated(names).stream().findFirst().ifPresent(name -> {
            throw refusal(
                            "E-NAME-003",
                            "would give two columns the name " + name + ". Choose another, or drop one first.")
                    .withColumn(name)
                    .exception();
        });
    }

    private TransformError refusal(String reason, String predicate) {
        return step.error(ErrorCode.TRANSFORM_PLAN_INVALID, predicate).withReason(reason);
    }
}
