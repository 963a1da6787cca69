package io.github.cameltransform.internal.lineage;

import static io.github.cameltransform.internal.sql.SyntaxTree.functionName;
import static io.github.cameltransform.internal.sql.SyntaxTree.qualifiedName;
import static io.github.cameltransform.internal.sql.SyntaxTree.texts;
import static io.github.cameltransform.internal.sql.SyntaxTree.type;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.internal.sql.CteName;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.sql.SyntaxTree;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Follows one SELECT from its columns back to those of the relations that it reads. */
public final class QueryTracer {
    private static final List<String> JSON_COLUMNS =
            List.of("key", "value", "type", "atom", "id", "parent", "fullkey", "path");

    private final Function<List<String>, Optional<TracedRelation>> relations;
    private final ExpressionTracer expressions;
    private Feeds allRead = Feeds.NONE;

    private QueryTracer(Function<List<String>, Optional<TracedRelation>> relations, Map<String, MacroBody> macros) {
        this.relations = relations;
        this.expressions = new ExpressionTracer(this, macros);
    }

    /**
     * The columns of a SELECT that binds.
     *
     * @param returned its columns as DuckDB describes them, which the trace is held to
     * @param relations finds one by the parts of its name
     * @param macros by key
     */
    public static List<TracedRelation.Column> trace(
            Select select,
            List<SqlType.Field> returned,
            Function<List<String>, Optional<TracedRelation>> relations,
            Map<String, MacroBody> macros) {
        QueryTracer tracer = new QueryTracer(relations, macros);
        List<Feeds> feeds = tracer.shapeOf(select.tree(), Scope.EMPTY)
                .renamed(List.of())
                .matchedWith(SqlType.Field.names(returned))
                .orElseGet(() -> Collections.nCopies(returned.size(), tracer.allRead.inDoubt()));
        return IntStream.range(0, returned.size())
                .mapToObj(i -> new TracedRelation.Column(returned.get(i), Optional.empty(), feeds.get(i)))
                .toList();
    }

    Shape shapeOf(JsonNode query, Scope outer) {
        Scope scope = outer;
        for (JsonNode cte : query.path("cte_map").path("map")) {
            JsonNode definition = cte.path("value");
            scope = scope.withCte(
                    Set.of(CteName.of(cte.path("key").asText())),
                    shapeOf(definition.path("query_node"), scope).renamed(texts(definition.path("aliases"))));
        }
        return switch (type(query)) {
            case "SELECT_NODE" -> select(query, scope);
            case "RECURSIVE_CTE_NODE" -> recursive(query, scope);
            default -> setOperation(query, scope);
        };
    }

    private Shape select(JsonNode query, Scope outer) {
        Scope scope = outer.inside(from(query.path("from_table"), outer));
        List<Slot> slots = new ArrayList<>();
        List<Slot> aliases = new ArrayList<>();
        Feeds groupedByAll = Feeds.NONE;
        for (JsonNode item : query.path("select_list")) {
            List<Slot> given = new SelectItems(expressions, scope.withAliases(aliases)).slotsOf(item);
            slots.addAll(given);
            if (query.path("aggregate_handling").asText().equals("FORCE_AGGREGATES")) {
                // The parse does not say whether a call is an aggregate, and so no key.
                Feeds key = Shape.of(given).values();
                boolean mayAggregate = !key.origins().isEmpty()
                        && SyntaxTree.descendants(item).stream().anyMatch(SyntaxTree::isCall);
                groupedByAll = groupedByAll.plus(mayAggregate ? key.inDoubt() : key);
            }
            if (item.has("alias")) {
                aliases.addAll(given);
            }
        }
        Feeds rows = scope.from().rows();
        Scope clauses = scope.withAliases(aliases);
        for (String clause : List.of("where_clause", "having", "qualify")) {
            rows = rows.plus(expressions.feedsOf(query.path(clause), clauses));
        }
        for (JsonNode key : query.path("group_expressions")) {
            rows = rows.plus(ordinal(key, Shape.of(slots)).orElseGet(() -> expressions.feedsOf(key, clauses)));
        }
        return modified(query, new Shape(slots, rows.plus(groupedByAll)), clauses);
    }

    /** After DISTINCT, ORDER BY and LIMIT, which can mean the query's own columns without naming them. */
    private Shape modified(JsonNode query, Shape shape, Scope scope) {
        Feeds rows = shape.rows();
        for (JsonNode modifier : query.path("modifiers")) {
            List<JsonNode> keys = new ArrayList<>();
            modifier.path("orders").forEach(order -> keys.add(order.path("expression")));
            modifier.path("distinct_on_targets").forEach(keys::add);
            for (JsonNode key : keys) {
                rows = rows.plus(sortKey(key, shape, scope));
            }
            if (keys.isEmpty()) {
                rows = rows.plus(
                        type(modifier).equals("DISTINCT_MODIFIER")
                                ? shape.values()
                                : expressions.feedsOf(modifier, scope));
            }
        }
        return new Shape(shape.slots(), rows);
    }

    private Feeds sortKey(JsonNode key, Shape shape, Scope scope) {
        if (type(key).equals("STAR") && key.path("columns").asBoolean() && !key.has("expr")) {
            return shape.values();
        }
        return switch (type(key)) {
            case "COLLATE" -> sortKey(key.path("child"), shape, scope);
            case "POSITIONAL_REFERENCE" -> shape.feedsAt(key.path("index").asInt() - 1);
            default -> ordinal(key, shape).orElseGet(() -> expressions.feedsOf(key, scope));
        };
    }

    private static Optional<Feeds> ordinal(JsonNode key, Shape shape) {
        return Optional.of(key.path("literal"))
                .filter(literal -> literal.path("kind").asText().equals("INTEGER"))
                .map(literal -> literal.path("text").asInt() - 1)
                .filter(position -> position >= 0)
                .map(shape::feedsAt);
    }

    private Shape setOperation(JsonNode query, Scope scope) {
        Shape shape = query.path("children")
                .valueStream()
                .map(side -> shapeOf(side, scope))
                .reduce((left, right) ->
                        SetOperations.combine(query.path("setop_type").asText(), left, right))
                .orElseThrow();
        Feeds distinct = query.path("setop_all").asBoolean() ? Feeds.NONE : shape.values();
        return modified(
                query,
                new Shape(shape.slots(), shape.rows().plus(distinct)),
                scope.inside(From.of(new From.Table("", Optional.empty(), shape))));
    }

    // Each round can carry a value into one more column, and feeds only grow.
    private Shape recursive(JsonNode query, Scope scope) {
        Shape shape = shapeOf(query.path("left"), scope).renamed(texts(query.path("aliases")));
        while (true) {
            Scope round =
                    scope.withCte(CteName.inRecursiveArm(query.path("cte_name").asText()), shape);
            Shape next = SetOperations.combine("UNION", shape, shapeOf(query.path("right"), round));
            if (next.equals(shape)) {
                break;
            }
            shape = next;
        }
        // USING KEY may name aggregates, which mix the columns.
        Feeds mixed = query.path("key_targets").valueStream().allMatch(key -> key.has("column_names"))
                ? Feeds.NONE
                : shape.values().inDoubt();
        return new Shape(
                shape.slots().stream()
                        .map(slot -> slot.fedBy(slot.feeds().plus(mixed)))
                        .toList(),
                shape.rows());
    }

    private From from(JsonNode relation, Scope scope) {
        return switch (type(relation)) {
            case "EMPTY" -> From.NOTHING;
            case "JOIN" -> join(relation, scope);
            case "BASE_TABLE" -> table(relation, scope);
            case "SUBQUERY" ->
                named(
                        relation,
                        "unnamed_subquery",
                        shapeOf(relation.path("subquery").path("node"), scope));
            case "EXPRESSION_LIST" -> named(relation, "", values(relation.path("values"), scope));
            case "TABLE_FUNCTION" ->
                named(relation, functionName(relation.path("function")), generated(relation, scope));
            case "PIVOT" ->
                named(
                        relation,
                        "",
                        new Pivots(expressions, scope.inside(from(relation.path("source"), scope))).shapeOf(relation));
            default -> throw new IllegalStateException("the parser lets no " + type(relation) + " through");
        };
    }

    private From join(JsonNode join, Scope scope) {
        From left = from(join.path("left"), scope);
        // Any right side may be lateral.
        From right = from(join.path("right"), scope.inside(left));
        String kind = join.path("join_type").asText();
        From both = join.path("ref_type").asText().equals("NATURAL")
                ? left.naturalJoin(right, kind)
                : left.join(right, kind, texts(join.path("using_columns")));
        Feeds rows = both.rows();
        for (Map.Entry<String, JsonNode> clause : join.properties()) {
            if (!clause.getKey().equals("left") && !clause.getKey().equals("right")) {
                rows = rows.plus(expressions.feedsOf(clause.getValue(), scope.inside(both)));
            }
        }
        From visible = switch (kind) {
            case "SEMI", "ANTI" -> left;
            case "RIGHT_SEMI", "RIGHT_ANTI" -> right;
            default -> both;
        };
        return visible.filteredBy(rows);
    }

    private From table(JsonNode table, Scope scope) {
        List<String> parts = qualifiedName(table);
        String name = parts.get(parts.size() - 1);
        Shape cte = scope.ctes().get(new CteName(parts));
        if (cte != null) {
            return named(table, name, cte);
        }
        Shape shape = relations
                .apply(parts)
                .orElseThrow(() -> new IllegalStateException(parts + " was vetted, but is unknown"))
                .shape();
        allRead = allRead.plus(shape.values());
        From.Table read = named(table, name, shape).tables().get(0);
        String schema = parts.size() > 1 ? Names.key(parts.get(0)) : TableName.DEFAULT_SCHEMA;
        return From.of(new From.Table(read.name(), Optional.of(schema), read.shape()));
    }

    private Shape values(JsonNode rows, Scope scope) {
        return Shape.of(IntStream.range(0, rows.path(0).size())
                .mapToObj(i -> Slot.one(
                        "col" + i,
                        Feeds.allOf(rows.valueStream()
                                .map(row -> expressions.feedsOf(row.path(i), scope))
                                .toList())))
                .toList());
    }

    private Shape generated(JsonNode relation, Scope scope) {
        JsonNode call = relation.path("function");
        String function = functionName(call);
        MacroBody macro = expressions.macros().get(function);
        if (macro != null) {
            return shapeOf(macro.select().tree(), expressions.scopeOf(macro, call, scope, Optional.empty()));
        }
        Feeds feeds = expressions.feedsOf(call.path("arguments"), scope);
        List<Slot> slots = new ArrayList<>();
        if (function.startsWith("json_")) {
            JSON_COLUMNS.forEach(name -> slots.add(Slot.one(name, feeds)));
        } else if (relation.has("column_name_alias")
                && (!function.equals("unnest") || call.path("arguments").size() == 1)) {
            slots.add(Slot.one("", feeds));
        } else {
            // DuckDB names the column after the function, its alias or its argument, and all come from the same.
            slots.add(Slot.any(feeds));
        }
        if (relation.path("with_ordinality").asText().equals("WITH_ORDINALITY")) {
            slots.add(Slot.one("ordinality", feeds));
        }
        return new Shape(slots, feeds);
    }

    private static From named(JsonNode relation, String ownName, Shape shape) {
        return From.of(new From.Table(
                Names.key(relation.path("alias").asText(ownName)),
                Optional.empty(),
                shape.renamed(texts(relation.path("column_name_alias")))));
    }
}
