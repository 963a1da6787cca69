package io.github.cameltransform.internal.lineage;

import static io.github.cameltransform.internal.sql.SyntaxTree.functionName;
import static io.github.cameltransform.internal.sql.SyntaxTree.texts;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the columns of a PIVOT or an UNPIVOT, whose source is all that the scope's FROM holds. */
record Pivots(ExpressionTracer expressions, Scope scope) {
    Shape shapeOf(JsonNode node) {
        return new Shape(
                node.has("unpivot_names") ? unpivot(node) : pivot(node),
                scope.from().rows());
    }

    private List<Slot> pivot(JsonNode node) {
        Feeds keys = expressions.feedsOf(node.path("pivots"), scope);
        List<Feeds> aggregates = node.path("aggregates")
                .valueStream()
                .map(aggregate -> expressions.feedsOf(aggregate, scope).plus(keys))
                .toList();
        List<Slot> slots = new ArrayList<>();
        if (node.has("groups")) {
            texts(node.path("groups")).forEach(name -> slots.add(Slot.one(name, scope.feedsOf(List.of(name)))));
        } else {
            Set<String> used = new HashSet<>(ExpressionTracer.namesIn(node.path("aggregates")));
            node.path("pivots")
                    .forEach(pivot -> used.addAll(ExpressionTracer.namesIn(pivot.path("pivot_expressions"))));
            slots.addAll(remaining(used, Set.of()));
        }
        slots.add(Slot.any(aggregates.isEmpty() ? keys : Feeds.anyOf(aggregates)));
        return slots;
    }

    private List<Slot> unpivot(JsonNode node) {
        List<String> valueNames = texts(node.path("unpivot_names"));
        List<Feeds> values = new ArrayList<>(Collections.nCopies(valueNames.size(), Feeds.NONE));
        Set<String> used = new HashSet<>();
        Set<String> perhapsUsed = new HashSet<>();
        JsonNode pivot = node.path("pivots").path(0);
        for (JsonNode entry : pivot.path("entries")) {
            JsonNode written = entry.path("star_expr");
            List<JsonNode> parts = functionName(written).equals("row")
                    ? written.path("arguments")
                            .valueStream()
                            .map(argument -> argument.path("expression"))
                            .toList()
                    : List.of(written);
            for (int i = 0; i < values.size(); i++) {
                JsonNode part = parts.size() == values.size() ? parts.get(i) : written;
                values.set(i, values.get(i).plus(unpivoted(part, used, perhapsUsed)));
            }
        }
        List<Slot> slots = new ArrayList<>(remaining(used, perhapsUsed));
        texts(pivot.path("unpivot_names")).forEach(name -> slots.add(Slot.one(name, Feeds.allOf(values))));
        for (int i = 0; i < values.size(); i++) {
            slots.add(Slot.one(valueNames.get(i), values.get(i)));
        }
        return slots;
    }

    /** Adds the keys of the columns that the entry takes away. */
    private Feeds unpivoted(JsonNode entry, Set<String> used, Set<String> perhapsUsed) {
        Optional<String> quoted = Stars.literal(entry);
        if (quoted.isPresent()) {
            used.add(Names.key(quoted.get()));
            return scope.feedsOf(List.of(quoted.get()));
        }
        Optional<JsonNode> star = SelectItems.repeatingStar(entry);
        if (entry.isMissingNode()
                || star.filter(found ->
                                !found.equals(entry) && !found.path("columns").asBoolean())
                        .isPresent()) {
            scope.from().star().slots().forEach(slot -> perhapsUsed.add(Names.key(slot.name())));
            return scope.from().star().values().inDoubt();
        }
        if (star.isEmpty()) {
            used.addAll(ExpressionTracer.namesIn(entry));
        } else {
            new Stars(expressions, scope)
                    .expand(star.get())
                    .forEach(slot -> (slot.isOne() ? used : perhapsUsed).add(Names.key(slot.name())));
        }
        return expressions.feedsOf(entry, scope);
    }

    private List<Slot> remaining(Set<String> used, Set<String> perhapsUsed) {
        return Stars.withSureNames(scope.from().entries()).stream()
                .map(From.Entry::slot)
                .filter(slot -> !used.contains(Names.key(slot.name())))
                .map(slot ->
                        slot.name().isEmpty() || perhapsUsed.contains(Names.key(slot.name())) ? slot.perhaps() : slot)
                .toList();
    }
}
