package io.github.cameltransform.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A SELECT that has been shown to project and filter the rows of one table, each by itself. */
public final class RowSelect {
    private static final Map<String, String> CLAUSES = Map.of(
            "group_expressions", "GROUP BY",
            "group_sets", "GROUP BY",
            "having", "HAVING",
            "qualify", "a window (QUALIFY)",
            "sample", "a sample");

    private final Select select;
    private final JsonNode from;

    private RowSelect(Select select) {
        this.select = select;
        this.from = select.tree().path("from_table");
    }

    /** Throws with the name of every construct that is in the way. */
    public static RowSelect of(Select select, RowWise rowWise) {
        Set<String> obstacles = obstaclesIn(select.tree(), rowWise);
        if (!obstacles.isEmpty()) {
            throw refusal(select.snippet(), String.join(" and ", obstacles));
        }
        return new RowSelect(select);
    }

    public static TransformException refusal(Snippet snippet, String construct) {
        return snippet.invalid("holds " + construct
                + ", but a transform only projects and filters the rows of one table. Write that in a model.");
    }

    public Select select() {
        return select;
    }

    public List<String> tableName() {
        return SyntaxTree.qualifiedName(from);
    }

    /** Where the table's name starts in the text. */
    public int tableOffset() {
        return new String(
                        select.body().getBytes(UTF_8),
                        0,
                        from.path("query_location").asInt(),
                        UTF_8)
                .length();
    }

    /** Whether it takes the whole row as one value, by the table's name or alias. */
    public boolean usesWholeRow(List<String> columns) {
        String table = alias();
        return !Names.keys(columns).contains(table)
                && SyntaxTree.descendants(select.tree()).stream()
                        .map(node -> SyntaxTree.texts(node.path("column_names")))
                        .anyMatch(parts -> !parts.isEmpty()
                                && Names.key(parts.get(parts.size() - 1)).equals(table));
    }

    /** The key of the table's column that a returned one is, if it is one unchanged. */
    public Optional<String> origin(String returned, List<String> columns) {
        String wanted = Names.key(returned);
        boolean byStar = false;
        for (JsonNode item : select.tree().path("select_list")) {
            List<String> parts = SyntaxTree.texts(item.path("column_names"));
            String last = parts.isEmpty() ? "" : Names.key(parts.get(parts.size() - 1));
            // In a.b, a is a struct unless it is the table.
            boolean isColumn = Names.keys(columns).contains(last)
                    && (parts.size() == 1
                            || (parts.size() == 2 && Names.key(parts.get(0)).equals(alias())));
            if (Names.key(item.path("alias").asText(last)).equals(wanted)) {
                return Optional.of(last).filter(column -> isColumn);
            }
            byStar |= SyntaxTree.expressionClass(item).equals("STAR")
                    && !item.has("rename_list")
                    && item.path("replace_list")
                            .valueStream()
                            .noneMatch(entry ->
                                    Names.key(entry.path("key").asText()).equals(wanted));
        }
        return byStar ? Optional.of(wanted) : Optional.empty();
    }

    private String alias() {
        return Names.key(from.path("alias").asText(tableName().get(tableName().size() - 1)));
    }

    private static Set<String> obstaclesIn(JsonNode query, RowWise rowWise) {
        Set<String> found = new TreeSet<>();
        if (!query.path("cte_map").path("map").isEmpty()) {
            found.add("a CTE (WITH)");
        }
        if (!SyntaxTree.type(query).equals("SELECT_NODE")) {
            found.add("a set operation (UNION, INTERSECT or EXCEPT)");
            return found;
        }
        relation(query.path("from_table")).ifPresent(found::add);
        CLAUSES.forEach((clause, name) ->
                Optional.of(name).filter(any -> query.has(clause)).ifPresent(found::add));
        if (query.path("aggregate_handling").asText().equals("FORCE_AGGREGATES")) {
            found.add("GROUP BY");
        }
        for (JsonNode modifier : query.path("modifiers")) {
            String type = SyntaxTree.type(modifier);
            found.add(
                    type.startsWith("ORDER")
                            ? "ORDER BY"
                            : type.startsWith("DISTINCT") ? "DISTINCT" : "LIMIT or OFFSET");
        }
        List<JsonNode> expressions = new ArrayList<>(List.of(query.path("where_clause"), query.path("having")));
        for (JsonNode item : query.path("select_list")) {
            boolean plainStar = SyntaxTree.expressionClass(item).equals("STAR")
                    && !item.path("columns").asBoolean()
                    && !item.has("expr");
            expressions.add(plainStar ? item.path("replace_list") : item);
        }
        for (JsonNode expression : expressions) {
            rowWise.obstacleIn(expression).ifPresent(found::add);
            for (JsonNode node : SyntaxTree.descendants(expression)) {
                Optional.ofNullable(Map.of("WINDOW", "a window", "SUBQUERY", "a subquery")
                                .get(SyntaxTree.expressionClass(node)))
                        .ifPresent(found::add);
            }
        }
        return found;
    }

    private static Optional<String> relation(JsonNode from) {
        boolean temporal =
                from.has("at_clause") || Names.key(from.path("alias").asText()).equals("historical");
        return Optional.ofNullable(
                switch (SyntaxTree.type(from)) {
                    case "BASE_TABLE" ->
                        temporal
                                ? "a temporal or HISTORICAL read"
                                : from.has("sample")
                                        ? "a sample"
                                        : from.has("column_name_alias") ? "aliases for the table's columns" : null;
                    case "JOIN" -> "a join";
                    case "SUBQUERY" -> "a derived table (a subquery in FROM)";
                    case "EMPTY" -> "no table";
                    default -> "a table function, VALUES or PIVOT";
                });
    }
}
