package io.github.cameltransform.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/** Finds what keeps an expression from giving one value for each row. */
public final class RowWise {
    private static final String AGGREGATE = "the aggregate ";

    private final SqlParser parser;
    private final FunctionRules functions;

    RowWise(SqlParser parser, FunctionRules functions) {
        this.parser = parser;
        this.functions = functions;
    }

    /** The first such construct outside any subquery, as a message names it. */
    public Optional<String> obstacleIn(Expression expression) {
        return obstacleIn(expression.select().tree().path("select_list"));
    }

    public boolean aggregates(Expression expression) {
        return obstacleIn(expression)
                .filter(obstacle -> obstacle.contains(AGGREGATE))
                .isPresent();
    }

    Optional<String> obstacleIn(JsonNode node) {
        if (SyntaxTree.isQuery(node)) {
            return Optional.empty();
        }
        if (SyntaxTree.expressionClass(node).equals("STAR")) {
            return Optional.of("a * or COLUMNS(…)");
        }
        Optional<String> own = SyntaxTree.expressionClass(node).equals("FUNCTION")
                ? call(SyntaxTree.functionName(node))
                : Optional.empty();
        return own.or(() ->
                node.valueStream().flatMap(child -> obstacleIn(child).stream()).findFirst());
    }

    // No built-in macro calls itself.
    private Optional<String> call(String name) {
        if (FunctionRules.SYNTAX.contains(name)) {
            return Optional.of(name + ", which changes the rows");
        }
        for (Catalog.Overload overload : Catalog.of(parser).functions().getOrDefault(name, List.of())) {
            if (overload.kind().equals("aggregate")) {
                return Optional.of(AGGREGATE + name);
            }
            Optional<String> inner = overload.isMacro()
                    ? obstacleIn(functions.macroTree(overload.definition()).path("select_list"))
                    : Optional.empty();
            if (inner.isPresent()) {
                return Optional.of(name + ", and so " + inner.get());
            }
        }
        return Optional.empty();
    }
}
