package io.github.cameltransform.internal.lineage;

import static io.github.cameltransform.internal.sql.SyntaxTree.functionName;
import static io.github.cameltransform.internal.sql.SyntaxTree.texts;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Expands a star or a COLUMNS. */
record Stars(ExpressionTracer expressions, Scope scope) {
    /** Patterns that mean the same to Java as to DuckDB's RE2. */
    private static final Pattern COMMON_SYNTAX =
            Pattern.compile("(?:[\\w |^$.*+?(){},\\]-]|\\[(?![\\[:])|\\\\[dw.])*+");

    /** Of all its columns together. */
    Feeds feedsOf(JsonNode star) {
        List<Slot> slots = expand(star);
        Feeds all = Shape.of(slots).values();
        return slots.stream().anyMatch(slot -> slot.width() == Slot.Width.ONE_OR_NONE) ? all.inDoubt() : all;
    }

    List<Slot> expand(JsonNode star) {
        List<Slot> slots = new ArrayList<>();
        Set<String> replaced = new HashSet<>();
        for (From.Entry entry : usesNames(star) ? withSureNames(entries(star)) : entries(star)) {
            Slot slot = entry.slot();
            if (texts(star.path("exclude_list")).stream().anyMatch(slot::isNamed)
                    || star.path("qualified_exclude_list").valueStream().anyMatch(name -> names(name, entry))) {
                continue;
            }
            for (JsonNode replacement : star.path("replace_list")) {
                Feeds feeds = expressions.feedsOf(replacement.path("value"), scope);
                if (slot.isNamed(replacement.path("key").asText())) {
                    // DuckDB keeps one of the columns that a replacement fits.
                    slot = replaced.add(Names.key(slot.name()))
                            ? slot.fedBy(feeds)
                            : slot.fedBy(feeds).perhaps();
                } else if (slot.width() == Slot.Width.ANY) {
                    slot = slot.fedBy(Feeds.anyOf(List.of(slot.feeds(), feeds)));
                }
            }
            for (JsonNode renaming : star.path("rename_list")) {
                if (names(renaming.path("key"), entry)) {
                    slot = slot.named(renaming.path("value").asText());
                }
            }
            slots.add(slot);
        }
        return star.has("expr") ? chosen(slots, star.path("expr")) : slots;
    }

    /** The name that an alias gives to one column of a COLUMNS; empty if it cannot be told. */
    static String aliased(String alias, JsonNode star, String column) {
        if (!alias.contains("\\")) {
            return alias;
        }
        Optional<Matcher> groups = pattern(star.path("expr"))
                .map(pattern -> pattern.matcher(column))
                .filter(Matcher::find);
        String name = alias.replace("\\0", column);
        for (int i = 1; groups.isPresent() && i <= groups.get().groupCount(); i++) {
            name = name.replace(
                    "\\" + i, Objects.requireNonNullElse(groups.get().group(i), ""));
        }
        return column.isEmpty() || name.contains("\\") ? "" : name;
    }

    private static boolean usesNames(JsonNode star) {
        return Stream.of("exclude_list", "qualified_exclude_list", "replace_list", "rename_list", "expr")
                .anyMatch(star::has);
    }

    // A column that follows an unknown one of its table may have lost its name to that, and have a numbered one.
    static List<From.Entry> withSureNames(List<From.Entry> entries) {
        Set<Integer> unknown = new HashSet<>();
        List<From.Entry> sure = new ArrayList<>();
        for (From.Entry entry : entries) {
            if (entry.slot().width() == Slot.Width.ANY) {
                unknown.add(entry.place());
            }
            sure.add(
                    unknown.contains(entry.place())
                            ? new From.Entry(
                                    entry.place(), Slot.any(entry.slot().feeds()))
                            : entry);
        }
        return sure;
    }

    private List<From.Entry> entries(JsonNode star) {
        From from = scope.from();
        String relation = star.path("relation_name").asText();
        if (!relation.isEmpty() && from.tablesNamed(relation).isEmpty()) {
            return List.of(new From.Entry(-1, Slot.any(scope.feedsOf(List.of(relation)))));
        }
        // Excluding one side of a USING brings the other back.
        boolean unsure = star.has("qualified_exclude_list")
                && from.entries().size() != from.everything().slots().size();
        if (relation.isEmpty() && !unsure) {
            return from.entries();
        }
        List<From.Entry> entries = new ArrayList<>();
        for (int place = 0; place < from.tables().size(); place++) {
            From.Table table = from.tables().get(place);
            if (relation.isEmpty() || table.name().equals(Names.key(relation))) {
                for (Slot slot : table.shape().slots()) {
                    entries.add(new From.Entry(
                            place, relation.isEmpty() ? eitherSide(slot).perhaps() : slot));
                }
            }
        }
        return entries;
    }

    private Slot eitherSide(Slot slot) {
        List<Feeds> feeds = new ArrayList<>(List.of(slot.feeds()));
        scope.from().merged().stream()
                .filter(merged -> merged.isNamed(slot.name()))
                .forEach(merged -> feeds.add(merged.feeds()));
        return slot.fedBy(Feeds.anyOf(feeds));
    }

    private boolean names(JsonNode qualified, From.Entry entry) {
        String table = Names.key(qualified.path("table").asText());
        return entry.slot().isNamed(qualified.path("column").asText())
                && (table.isEmpty()
                        || scope.from().tables().get(entry.place()).name().equals(table));
    }

    private static List<Slot> chosen(List<Slot> slots, JsonNode choice) {
        Optional<Predicate<String>> wanted =
                pattern(choice).map(Pattern::asPredicate).or(() -> listed(choice));
        List<Slot> chosen = new ArrayList<>();
        for (Slot slot : slots) {
            if (wanted.isEmpty() || slot.name().isEmpty()) {
                chosen.add(slot.perhaps());
            } else if (wanted.get().test(slot.name())) {
                chosen.add(slot);
            }
        }
        return chosen;
    }

    private static Optional<Predicate<String>> listed(JsonNode choice) {
        List<Optional<String>> names = choice.path("arguments")
                .valueStream()
                .map(argument -> literal(argument.path("expression")))
                .toList();
        if (!functionName(choice).equals("list_value") || names.contains(Optional.<String>empty())) {
            return Optional.empty();
        }
        Set<String> keys = Names.keys(names.stream().map(Optional::orElseThrow).toList());
        return Optional.of(name -> keys.contains(Names.key(name)));
    }

    private static Optional<Pattern> pattern(JsonNode choice) {
        try {
            return literal(choice).filter(COMMON_SYNTAX.asMatchPredicate()).map(Pattern::compile);
        } catch (java.util.regex.PatternSyntaxException onlyForDuckDb) {
            return Optional.empty();
        }
    }

    static Optional<String> literal(JsonNode expression) {
        return Optional.of(expression.path("literal"))
                .filter(literal -> literal.path("kind").asText().equals("STRING"))
                .map(literal -> literal.path("text").asText());
    }
}
