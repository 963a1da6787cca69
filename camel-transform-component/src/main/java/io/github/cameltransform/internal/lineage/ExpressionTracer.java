package io.github.cameltransform.internal.lineage;

import static io.github.cameltransform.internal.sql.SyntaxTree.expressionClass;
import static io.github.cameltransform.internal.sql.SyntaxTree.functionName;
import static io.github.cameltransform.internal.sql.SyntaxTree.qualifiedName;
import static io.github.cameltransform.internal.sql.SyntaxTree.texts;
import static io.github.cameltransform.internal.sql.SyntaxTree.type;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.sql.SyntaxTree;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds the columns that an expression's value is computed from. */
record ExpressionTracer(QueryTracer queries, Map<String, MacroBody> macros) {
    /** The node may also be a list of expressions, a clause that holds some, or missing. */
    Feeds feedsOf(JsonNode node, Scope scope) {
        return feedsOf(node, scope, Optional.empty());
    }

    /** Where a select item is repeated for each column of its COLUMNS, {@code each} is the present one. */
    Feeds feedsOf(JsonNode node, Scope scope, Optional<Feeds> each) {
        return switch (expressionClass(node)) {
            case "COLUMN_REF" -> scope.feedsOf(texts(node.path("column_names")));
            case "POSITIONAL_REFERENCE" ->
                scope.from().everything().feedsAt(node.path("index").asInt() - 1);
            case "STAR" -> each.orElseGet(() -> new Stars(this, scope).feedsOf(node));
            case "SUBQUERY" ->
                subquery(node, scope)
                        .plus(feedsOf(node.path("child"), scope, each))
                        .asComputed();
            case "LAMBDA" -> lambda(node, scope, each);
            case "FUNCTION", "WINDOW" -> call(node, scope, each).asComputed();
            // Every part counts, so an expression that DuckDB gains later is traced too.
            default ->
                ofParts(node, scope, type(node).equals("OPERATOR_UNPACK") ? Optional.empty() : each)
                        .asComputed();
        };
    }

    /** What the parameters of a macro stand for in its body. */
    Scope scopeOf(MacroBody macro, JsonNode call, Scope scope, Optional<Feeds> each) {
        Map<String, MacroArgument> given = new HashMap<>();
        macro.parameters().forEach(name -> given.put(name, MacroArgument.of(Feeds.NONE)));
        Iterator<String> positional = macro.parameters().iterator();
        receiver(call, scope)
                .filter(any -> positional.hasNext())
                .ifPresent(first -> given.put(positional.next(), pasted(call, first, macro, scope)));
        for (JsonNode argument : call.path("arguments")) {
            MacroArgument value = pasted(argument, feedsOf(argument, scope, each), macro, scope);
            if (type(argument.path("expression")).equals("OPERATOR_UNPACK")) {
                MacroArgument all = pasted(call, ofParts(call, scope, each).inDoubt(), macro, scope);
                positional.forEachRemaining(name -> given.put(name, all));
            } else if (argument.has("name")) {
                given.put(Names.key(argument.path("name").asText()), value);
            } else if (positional.hasNext()) {
                given.put(positional.next(), value);
            }
        }
        return scope.ofMacro(given);
    }

    // Columns are first qualified with their tables, but only for a scalar macro.
    private static MacroArgument pasted(JsonNode argument, Feeds feeds, MacroBody macro, Scope scope) {
        Set<String> names = namesIn(argument);
        Set<String> words = new HashSet<>(names);
        words.removeIf(name -> !macro.isTable()
                && scope.tablesInSight().stream()
                        .anyMatch(table -> table.shape().surelyHas(name)));
        if (!macro.isTable() && !feeds.origins().isEmpty()) {
            scope.tablesInSight().stream()
                    .filter(table ->
                            !Collections.disjoint(table.shape().values().origins(), feeds.origins()))
                    .forEach(table -> words.add(table.name()));
        }
        List<MacroArgument> passedOn = names.stream()
                .map(scope.arguments()::get)
                .filter(Objects::nonNull)
                .toList();
        passedOn.forEach(outer -> words.addAll(outer.words()));
        boolean isPositional = passedOn.stream().anyMatch(MacroArgument::isPositional)
                || SyntaxTree.descendants(argument).stream()
                        .anyMatch(part -> expressionClass(part).equals("POSITIONAL_REFERENCE"));
        return new MacroArgument(feeds, words, isPositional);
    }

    private Feeds ofParts(JsonNode node, Scope scope, Optional<Feeds> each) {
        List<Feeds> parts = new ArrayList<>();
        for (JsonNode part : node) {
            if (part.isContainerNode()) {
                parts.add(feedsOf(part, scope, each));
            }
        }
        return Feeds.allOf(parts);
    }

    private Feeds subquery(JsonNode node, Scope scope) {
        JsonNode query = node.path("subquery").path("node");
        boolean isExists = node.path("subquery_type").asText().endsWith("EXISTS");
        // Without a LIMIT or an OFFSET, neither repeats nor order decide whether there is a row.
        if (isExists
                && query.path("modifiers")
                        .valueStream()
                        .noneMatch(modifier -> type(modifier).startsWith("LIMIT"))) {
            query = query.<ObjectNode>deepCopy().put("setop_all", true).without("modifiers");
        }
        Shape shape = queries.shapeOf(query, scope);
        return isExists ? shape.rows() : shape.values().plus(shape.rows());
    }

    private Feeds lambda(JsonNode node, Scope scope, Optional<Feeds> each) {
        // With an arrow it is JSON's operator.
        if (!node.path("syntax_type").asText().equals("LAMBDA_KEYWORD")) {
            return ofParts(node, scope, each);
        }
        return feedsOf(node.path("expr"), scope.withLambda(namesIn(node.path("lhs"))), each);
    }

    private Feeds call(JsonNode call, Scope scope, Optional<Feeds> each) {
        MacroBody macro = macros.get(functionName(call));
        if (macro == null) {
            return ofParts(call, scope, each).plus(receiver(call, scope).orElse(Feeds.NONE));
        }
        List<Feeds> parts = new ArrayList<>();
        parts.add(feedsOf(macro.select().tree().path("select_list"), scopeOf(macro, call, scope, each)));
        call.propertyStream()
                .filter(clause -> !clause.getKey().equals("arguments"))
                .forEach(clause -> parts.add(feedsOf(clause.getValue(), scope, each)));
        return Feeds.allOf(parts);
    }

    // In name.upper(), what parses as a schema is the first argument.
    private static Optional<Feeds> receiver(JsonNode call, Scope scope) {
        List<String> parts = qualifiedName(call);
        return parts.size() > 1 ? scope.find(parts.subList(0, parts.size() - 1)) : Optional.empty();
    }

    /** The keys of all the words in its column references. */
    static Set<String> namesIn(JsonNode node) {
        return Names.keys(SyntaxTree.descendants(node).stream()
                .flatMap(part -> texts(part.path("column_names")).stream())
                .toList());
    }
}
