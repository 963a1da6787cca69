package io.github.cameltransform.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Position;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Text that DuckDB's parser has shown to be exactly one SELECT. Only {@link SqlParser} makes one. */
public final class Select {
    private static final Set<String> UNNESTING =
            Set.of("unnest", "unlist", "generate_subscripts", "regexp_split_to_table");

    private final Snippet snippet;
    private final SqlText text;
    private final JsonNode tree;
    private final boolean keepsEveryRow;

    Select(Snippet snippet, SqlText text, JsonNode tree) {
        this(snippet, text, tree, keepsEveryRow(tree));
    }

    private Select(Snippet snippet, SqlText text, JsonNode tree, boolean keepsEveryRow) {
        this.snippet = snippet;
        this.text = text;
        this.tree = tree;
        this.keepsEveryRow = keepsEveryRow;
    }

    Select asIfRemovingRows() {
        return new Select(snippet, text, tree, false);
    }

    public Snippet snippet() {
        return snippet;
    }

    TransformError failedAt(DuckDbException failure, int byteOffset) {
        if (snippet.origin() == Snippet.Origin.COMPILED) {
            return snippet.failed(failure);
        }
        Position position = text.position(byteOffset);
        return position.mark(
                snippet.own(failure.toError(snippet.subject() + ", at line " + position.line() + " of its SQL,")),
                snippet.text());
    }

    TransformError refusal(ErrorCode code, JsonNode node, String predicate) {
        TransformError error = snippet.error(code, predicate);
        int byteOffset = node.path("query_location").asInt(-1);
        return byteOffset < 0 || snippet.origin() == Snippet.Origin.COMPILED
                ? error
                : text.position(byteOffset).mark(error, snippet.text());
    }

    /** The keys of all that it names which could be a column. */
    public Set<String> columnNames() {
        return SyntaxTree.descendants(tree).stream()
                .flatMap(node -> SyntaxTree.texts(node.path("column_names")).stream())
                .map(Names::key)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The error for a table that is not in the database, at the place where it is named if it is. */
    public TransformError unknownTable(String key, Set<String> known) {
        JsonNode place = SyntaxTree.descendants(tree).stream()
                .filter(node -> SyntaxTree.type(node).equals("BASE_TABLE")
                        && TableName.of(SyntaxTree.qualifiedName(node))
                                .map(TableName::key)
                                .equals(Optional.of(key)))
                .findFirst()
                .orElse(Json.object());
        return refusal(
                        ErrorCode.RUN_EXECUTION_FAILED,
                        place,
                        "failed: CATALOG_ERROR: the table " + key + " does not exist." + Names.suggestion(key, known))
                .withReason("CATALOG_ERROR");
    }

    /** The names that its outermost select list gives with AS. A star or an unnest may name its columns otherwise. */
    public List<String> aliases() {
        return tree.path("select_list")
                .valueStream()
                .filter(item -> item.has("alias")
                        && SyntaxTree.descendants(item).stream()
                                .noneMatch(
                                        node -> SyntaxTree.expressionClass(node).equals("STAR")
                                                || UNNESTING.contains(SyntaxTree.functionName(node))))
                .map(item -> item.path("alias").asText())
                .toList();
    }

    /** The keys of the functions that it calls. */
    public Set<String> functionNames() {
        return SyntaxTree.descendants(tree).stream()
                .filter(SyntaxTree::isCall)
                .map(SyntaxTree::functionName)
                .collect(Collectors.toSet());
    }

    /** Never false for one that does. */
    public boolean mayReadClock() {
        return SyntaxTree.descendants(tree).stream()
                .anyMatch(node -> PinnedClock.replaces(SyntaxTree.functionName(node))
                        || Stream.concat(
                                        SyntaxTree.texts(node.path("column_names")).stream(),
                                        SyntaxTree.qualifiedName(node).stream())
                                .map(Names::key)
                                .anyMatch(PinnedClock.WORDS::contains));
    }

    /** The text without comments or a semicolon, to stand between brackets. */
    String body() {
        return text.body();
    }

    public JsonNode tree() {
        return tree;
    }

    /** True only for a plain projection or grouping of one relation; when in doubt, false. */
    public boolean keepsEveryRow() {
        return keepsEveryRow;
    }

    private static boolean keepsEveryRow(JsonNode query) {
        JsonNode from = query.path("from_table");
        return SyntaxTree.type(query).equals("SELECT_NODE")
                && SyntaxTree.type(from).equals("BASE_TABLE")
                && !from.has("sample")
                && query.path("cte_map").path("map").isEmpty()
                && Stream.of("where_clause", "having", "qualify", "sample").noneMatch(query::has)
                && query.path("modifiers")
                        .valueStream()
                        .allMatch(modifier -> SyntaxTree.type(modifier).equals("ORDER_MODIFIER"))
                && SyntaxTree.descendants(query).stream()
                        .noneMatch(node -> UNNESTING.contains(SyntaxTree.functionName(node)));
    }
}
