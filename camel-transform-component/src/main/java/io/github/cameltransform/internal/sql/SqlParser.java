package io.github.cameltransform.internal.sql;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Position;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The one parser front. Text reaches DuckDB only as a value here, because preparing it would run it. Thread-safe. */
public final class SqlParser implements AutoCloseable {
    private static final int MAX_BRACKET_DEPTH = 100;
    private static final Set<String> SELECT_WORDS =
            Set.of("SELECT", "FROM", "WITH", "VALUES", "TABLE", "PIVOT", "PIVOT_WIDER", "UNPIVOT", "PIVOT_LONGER");
    private static final Set<String> WRITE_WORDS = Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "COPY");
    private static final Set<String> QUERY_KINDS = Set.of("SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE");
    private static final Set<String> RELATION_KINDS =
            Set.of("BASE_TABLE", "JOIN", "SUBQUERY", "TABLE_FUNCTION", "EXPRESSION_LIST", "PIVOT", "EMPTY");

    /**
     * A subquery cannot write, unless a table function in it runs a statement of its own: json_execute_serialized_sql
     * will COPY over a source. This list is part of that wall, and holds even if the vetter's narrower one does not.
     */
    private static final Pattern PASSIVE_TABLE_FUNCTIONS =
            Pattern.compile("range|generate_series|unnest|json_each|json_tree|repeat|glob|(read|duckdb|pragma)_\\w+");

    private @Nullable Sandbox sandbox;

    /** Throws unless the text is exactly one SELECT that writes nothing. */
    public Select parse(Snippet snippet) {
        return parse(snippet, Set.of());
    }

    /** The table macros, by key, may stand in FROM. Their own SELECTs have been parsed here. */
    public Select parse(Snippet snippet, Set<String> tableMacros) {
        SqlText text = SqlText.scan(snippet.text());
        if (text.bracketDepth() > MAX_BRACKET_DEPTH) {
            throw tooDeep(snippet);
        }
        JsonNode parse = serialize(snippet, text.plain());
        if (parse.path("error_type").asText().equals("parser")) {
            throw syntaxError(snippet, text, parse);
        }
        if (text.statementCount() > 1 || parse.path("statements").size() > 1) {
            throw snippet.error(ErrorCode.TRANSFORM_STATEMENT_NOT_SINGLE, "holds several statements. Write one SELECT.")
                    .exception();
        }
        if (!text.body().equals(text.plain())) {
            // What is vetted must be the parse of the very text that will run.
            parse = serialize(snippet, text.body());
        }
        if (parse.path("error").asBoolean(true)) {
            throw notSerialisable(snippet, text, parse.path("error_message").asText());
        }
        if (parse.path("statements").size() != 1) {
            throw snippet.invalid("is empty. Write a SELECT.");
        }
        Select select =
                new Select(snippet, text, parse.path("statements").path(0).path("node"));
        requireKnownKinds(select, tableMacros);
        return select;
    }

    /** Asks DuckDB about itself. */
    synchronized List<List<String>> query(String sql) {
        return sandbox().query(sql);
    }

    synchronized String treeOf(String text) {
        return requireNonNull(sandbox()
                .queryAgain(
                        "select json_serialize_sql(?::varchar, skip_null := true, skip_empty := true)::varchar", text)
                .get(0)
                .get(0));
    }

    private Sandbox sandbox() {
        if (sandbox == null) {
            sandbox = Sandbox.withoutFiles();
        }
        return sandbox;
    }

    @Override
    public synchronized void close() {
        if (sandbox != null) {
            sandbox.close();
            sandbox = null;
        }
    }

    private JsonNode serialize(Snippet snippet, String text) {
        String json = treeOf(text);
        try {
            return Json.parse(json);
        } catch (UncheckedIOException e) {
            throw e.getCause() instanceof StreamConstraintsException ? tooDeep(snippet) : e;
        }
    }

    private static void requireKnownKinds(Select select, Set<String> tableMacros) {
        for (JsonNode node : SyntaxTree.descendants(select.tree())) {
            if (SyntaxTree.isQuery(node) && !QUERY_KINDS.contains(SyntaxTree.type(node))) {
                throw notSelect(
                        select.snippet(), SyntaxTree.type(node).replaceAll("(_QUERY)?_NODE$", "") + " inside a CTE");
            }
            for (JsonNode relation : SyntaxTree.relationsIn(node)) {
                if (!RELATION_KINDS.contains(SyntaxTree.type(relation))) {
                    throw notSelect(select.snippet(), statementKind(relation));
                }
                String function = SyntaxTree.functionName(relation.path("function"));
                if (SyntaxTree.type(relation).equals("TABLE_FUNCTION")
                        && !tableMacros.contains(function)
                        && !PASSIVE_TABLE_FUNCTIONS.matcher(function).matches()) {
                    throw select.refusal(
                                    ErrorCode.TRANSFORM_PLAN_INVALID,
                                    relation,
                                    "reads the table function " + function
                                            + ", which is not allowed. Read only relations that have a name here, and write the SQL itself, not as text.")
                            .exception();
                }
            }
        }
    }

    private static String statementKind(JsonNode relation) {
        if (!SyntaxTree.type(relation).equals("SHOW_REF")) {
            return SyntaxTree.type(relation).replaceAll("_REF$", "");
        }
        return switch (relation.path("show_type").asText()) {
            case "SUMMARY" -> "SUMMARIZE";
            default -> "DESCRIBE or SHOW";
        };
    }

    // DuckDB's message is the same for every statement that it cannot serialise, so the kind comes from the scan.
    private static TransformException notSerialisable(Snippet snippet, SqlText text, String message) {
        String first = text.keywords().stream().findFirst().orElse("SELECT");
        Optional<String> write =
                text.keywords().stream().filter(WRITE_WORDS::contains).findFirst();
        if (!SELECT_WORDS.contains(first)) {
            return notSelect(snippet, first);
        }
        if (first.equals("WITH") && write.isPresent()) {
            return notSelect(snippet, write.get());
        }
        String cure = message.startsWith("Only SELECT") ? "A PIVOT needs an IN list that names its columns." : message;
        return snippet.invalid("has a parse that cannot be serialised, so it cannot be vetted. " + cure);
    }

    private static TransformException notSelect(Snippet snippet, String kind) {
        return snippet.error(
                        ErrorCode.TRANSFORM_STATEMENT_NOT_SELECT,
                        "holds " + kind + ", but must be one SELECT. Write a query that returns the rows.")
                .exception();
    }

    private static TransformException syntaxError(Snippet snippet, SqlText text, JsonNode parse) {
        String message = parse.path("error_message").asText();
        if (message.startsWith("Max expression depth")) {
            return tooDeep(snippet);
        }
        Position position = text.position(parse.path("position").asInt(0));
        String words = message.substring(0, Math.min(message.length(), 300));
        TransformError error = snippet.error(
                ErrorCode.TRANSFORM_PLAN_INVALID, "does not parse at " + position + ": PARSER_ERROR: " + words);
        return position.mark(error.withReason("PARSER_ERROR"), snippet.text()).exception();
    }

    private static TransformException tooDeep(Snippet snippet) {
        return snippet.error(
                        ErrorCode.TRANSFORM_LIMIT_EXCEEDED,
                        "passes the nesting ceiling of " + MAX_BRACKET_DEPTH
                                + " levels of brackets, or of about 1,000 chained operators or joins. Split it into steps.")
                .exception();
    }
}
