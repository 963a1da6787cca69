package io.github.cameltransform.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Says which functions give the same result from the same arguments, on any day and any host. Thread-safe. */
final class FunctionRules {
    private static final int MAX_MACRO_DEPTH = 8;
    private static final String CLOCK = "reads the clock";
    private static final String SESSION = "reads a fact of the session";

    /** Where the catalog is wrong: it calls these consistent, or defines them as constants. {@link PinnedClock} has the clocks. */
    static final Map<String, String> CORRECTIONS = Map.of(
            "version", SESSION,
            "current_user", SESSION,
            "current_role", SESSION,
            "session_user", SESSION,
            "json_serialize_plan", "binds the SQL in its argument, which nobody has vetted");

    /** Words that parse as columns, and are called as functions when no column has the name. */
    static final Set<String> SESSION_WORDS =
            Set.of("user", "current_user", "session_user", "current_role", "current_catalog", "current_schema");

    private static final Set<String> SCHEMAS =
            Set.of("main", "pg_catalog", "information_schema", "system", "memory", "temp");

    /** What varies from run to run, and touches nothing. With error, a query fails itself. */
    private static final Set<String> CHANCE = Set.of("random", "uuid", "uuidv4", "uuidv7", "gen_random_uuid", "error");

    /** Syntax that parses as a call. */
    static final Set<String> SYNTAX = Set.of("unnest", "unlist");

    private final SqlParser parser;
    private final Map<String, JsonNode> macroTrees = new ConcurrentHashMap<>();

    FunctionRules(SqlParser parser) {
        this.parser = parser;
    }

    /** Why this one expression, not counting its arguments, cannot be derived again: the rest of a sentence. */
    Optional<String> objection(JsonNode expression, VettingPolicy policy) {
        String name = SyntaxTree.functionName(expression);
        boolean own = policy.functions().all().contains(name);
        if (SyntaxTree.isCall(expression)
                && (own || (policy.chance() == VettingPolicy.Chance.ALLOWED && CHANCE.contains(name)))) {
            List<String> parts = SyntaxTree.qualifiedName(expression);
            return bareWord(parts.subList(0, Math.max(0, parts.size() - 1)), policy.clock(), policy.inRecipe())
                    .or(() -> objectionToOwn(name, policy));
        }
        return objection(expression, policy.clock(), policy.inRecipe(), 0);
    }

    Optional<String> objectionToOwn(String name, VettingPolicy policy) {
        return policy.chance() == VettingPolicy.Chance.REFUSED
                        && policy.functions().varying().contains(name)
                ? notDerivable(name, "is not deterministic", policy.inRecipe())
                : Optional.empty();
    }

    private Optional<String> objection(JsonNode expression, VettingPolicy.Clock clock, boolean inRecipe, int depth) {
        if (SyntaxTree.expressionClass(expression).equals("COLUMN_REF")) {
            return bareWord(SyntaxTree.texts(expression.path("column_names")), clock, inRecipe);
        }
        if (Set.of("timetz", "time with time zone")
                .contains(Names.key(expression.path("type_name").asText()))) {
            return Optional.of(
                    "uses TIME WITH TIME ZONE, which takes a zone's offset from today's date. Use TIMESTAMPTZ.");
        }
        if (!SyntaxTree.isCall(expression)) {
            return Optional.empty();
        }
        // In current_date.year(), what parses as a schema is the first argument.
        List<String> parts = SyntaxTree.qualifiedName(expression);
        List<String> receiver = parts.subList(0, Math.max(0, parts.size() - 1));
        String name = SyntaxTree.functionName(expression);
        boolean inSchema = SCHEMAS.containsAll(Names.keys(receiver));
        boolean readsClock = name.equals("age")
                ? expression.path("arguments").size() + (inSchema ? 0 : 1) < 2
                : PinnedClock.replaces(name);
        if (readsClock) {
            return bareWord(receiver, clock, inRecipe)
                    .or(() -> clockCall(name, inSchema ? receiver : List.of(), clock, inRecipe));
        }
        // A macro raises error() to refuse its arguments, and does so the same way every time.
        return bareWord(receiver, clock, inRecipe)
                .or(() -> depth > 0 && name.equals("error") ? Optional.empty() : call(name, inRecipe, depth));
    }

    private static Optional<String> clockCall(
            String name, List<String> schema, VettingPolicy.Clock clock, boolean inRecipe) {
        if (clock == VettingPolicy.Clock.REFUSED) {
            return Optional.of("calls " + name + (name.equals("age") ? " with one argument" : "") + ", which " + CLOCK
                    + ", so the table could not be derived again. "
                    + (name.equals("age") ? "Write age(later, earlier), or add" : "Add")
                    + clockCure(inRecipe));
        }
        return Optional.of("calls " + name + " through a schema, where it reads the real clock. Leave the schema out.")
                .filter(qualified -> clock == VettingPolicy.Clock.PINNED && !schema.isEmpty());
    }

    // The qualifier "alias" stands for the select list, and falls back to the function just as a bare word does.
    private static Optional<String> bareWord(List<String> parts, VettingPolicy.Clock clock, boolean inRecipe) {
        boolean bare = parts.size() == 1
                || (parts.size() == 2 && Names.key(parts.get(0)).equals("alias"));
        String word = bare ? parts.get(parts.size() - 1) : "";
        boolean isClock = PinnedClock.WORDS.contains(Names.key(word));
        if (isClock ? clock != VettingPolicy.Clock.REFUSED : !SESSION_WORDS.contains(Names.key(word))) {
            return Optional.empty();
        }
        return Optional.of("uses " + word + ", which on its own " + (isClock ? CLOCK : SESSION)
                + ", so the table could not be derived again. " + (isClock ? "Add" + clockCure(inRecipe) + " " : "")
                + "If you mean a column, qualify it, as in t." + word + ".");
    }

    private static String clockCure(boolean inRecipe) {
        return inRecipe ? " clock: pinned to the recipe." : " the time to the rows as a column, and read that.";
    }

    private Optional<String> call(String name, boolean inRecipe, int depth) {
        if (SYNTAX.contains(name)) {
            return Optional.empty();
        }
        if (CORRECTIONS.containsKey(name)) {
            return notDerivable(name, CORRECTIONS.get(name), inRecipe);
        }
        List<Catalog.Overload> overloads = overloads(name);
        if (overloads.isEmpty()) {
            List<String> known = Catalog.of(parser).functions().keySet().stream()
                    .filter(other -> !overloads(other).isEmpty())
                    .toList();
            return Optional.of("calls " + name + ", which is unknown as a function in an expression."
                    + Names.suggestion(name, known));
        }
        if (overloads.stream().anyMatch(overload -> !overload.isMacro() && !overload.consistent())) {
            return notDerivable(name, "has side effects or can give another result on another run", inRecipe);
        }
        return overloads.stream()
                .filter(Catalog.Overload::isMacro)
                .flatMap(macro -> macro(name, macro.definition(), inRecipe, depth + 1).stream())
                .findFirst();
    }

    private List<Catalog.Overload> overloads(String name) {
        // The optimiser's own functions trust their arguments.
        if (name.startsWith("__")) {
            return List.of();
        }
        return Catalog.of(parser).functions().getOrDefault(name, List.of()).stream()
                .filter(Catalog.Overload::isExpression)
                .toList();
    }

    private Optional<String> macro(String name, String definition, boolean inRecipe, int depth) {
        if (depth > MAX_MACRO_DEPTH) {
            return notDerivable(name, "is defined through more than " + MAX_MACRO_DEPTH + " macros", inRecipe);
        }
        for (JsonNode node : SyntaxTree.descendants(macroTree(definition))) {
            if (SyntaxTree.type(node).equals("BASE_TABLE")
                    || SyntaxTree.type(node).equals("TABLE_FUNCTION")) {
                return notDerivable(name, "reads DuckDB's catalog", inRecipe);
            }
            Optional<String> inner = objection(node, VettingPolicy.Clock.REFUSED, inRecipe, depth);
            if (inner.isPresent()) {
                return notDerivable(
                        name,
                        "is a macro that "
                                + inner.get().substring(0, inner.get().indexOf(',')),
                        inRecipe);
            }
        }
        return Optional.empty();
    }

    /** The tree of the SELECT of a macro's definition. */
    JsonNode macroTree(String definition) {
        return macroTrees.computeIfAbsent(
                definition,
                text -> parser.parse(Snippet.of("the macro " + text, "select " + text))
                        .tree());
    }

    private static Optional<String> notDerivable(String name, String cause, boolean inRecipe) {
        return Optional.of("calls " + name + ", which " + cause + ", so the table could not be derived again. "
                + (inRecipe
                        ? "Pass the value as a parameter, or read it from a source."
                        : "Write the value as a literal, or read it from a column."));
    }
}
