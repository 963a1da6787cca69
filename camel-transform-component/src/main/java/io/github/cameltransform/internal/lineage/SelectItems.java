package io.github.cameltransform.internal.lineage;

import static io.github.cameltransform.internal.sql.SyntaxTree.expressionClass;
import static io.github.cameltransform.internal.sql.SyntaxTree.functionName;
import static io.github.cameltransform.internal.sql.SyntaxTree.texts;
import static io.github.cameltransform.internal.sql.SyntaxTree.type;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.internal.sql.SyntaxTree;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the columns that one item of a select list gives. */
record SelectItems(ExpressionTracer expressions, Scope scope) {
    private static final Set<String> UNNEST = Set.of("unnest", "unlist");

    /** Unnesting a list gives one column, and a struct one for each field. These are known to give lists. */
    private static final Pattern LIST_FUNCTION = Pattern.compile(
            "(str|string|regexp)_(split|to_array)\\w*|split|regexp_extract_all|range|generate_series|json_keys|array_agg"
                    + "|list|list_(value|transform|apply|filter|sort|distinct|concat|zip|slice)|map_(keys|values|entries)");

    List<Slot> slotsOf(JsonNode item) {
        String alias = item.path("alias").asText();
        Optional<JsonNode> star = repeatingStar(item);
        if (star.isEmpty()) {
            Feeds feeds = expressions.feedsOf(item, scope);
            List<String> reference = texts(item.path("column_names"));
            String name = alias.isEmpty() && !reference.isEmpty() ? reference.get(reference.size() - 1) : alias;
            return List.of(
                    mayGiveSeveral(item)
                            ? new Slot(alias, Slot.Width.ANY, feeds, false)
                            : new Slot(name, Slot.Width.ONE, feeds, isList(item)));
        }
        boolean isBare = expressionClass(item).equals("STAR");
        // As in * LIKE 'a%', which chooses columns by their names.
        boolean isFiltered = !isBare && !star.get().path("columns").asBoolean();
        List<Slot> slots = new ArrayList<>();
        for (Slot column : new Stars(expressions, scope).expand(star.get())) {
            Slot slot = isBare ? column : column.fedBy(expressions.feedsOf(item, scope, Optional.of(column.feeds())));
            slot = alias.isEmpty() ? slot : slot.named(Stars.aliased(alias, star.get(), column.name()));
            boolean isUnknown =
                    mayGiveSeveral(item) || (!slot.isOne() && slot.name().isEmpty());
            slots.add(isUnknown ? Slot.any(slot.feeds()) : isFiltered ? slot.perhaps() : slot);
        }
        return slots;
    }

    /** The star for each of whose columns the item is repeated. */
    static Optional<JsonNode> repeatingStar(JsonNode node) {
        if (expressionClass(node).equals("STAR")) {
            return Optional.of(node);
        }
        if (!SyntaxTree.isQuery(node) && !type(node).equals("OPERATOR_UNPACK")) {
            for (JsonNode part : node) {
                Optional<JsonNode> star = repeatingStar(part);
                if (star.isPresent()) {
                    return star;
                }
            }
        }
        return Optional.empty();
    }

    private boolean mayGiveSeveral(JsonNode item) {
        MacroBody macro = expressions.macros().get(functionName(item));
        if (macro != null) {
            return new SelectItems(expressions, Scope.EMPTY)
                    .mayGiveSeveral(macro.select().tree().path("select_list").path(0));
        }
        JsonNode arguments = item.path("arguments");
        return UNNEST.contains(functionName(item))
                && (arguments.size() != 1 || !isList(arguments.path(0).path("expression")));
    }

    private boolean isList(JsonNode expression) {
        return expressionClass(expression).equals("COLUMN_REF")
                ? scope.isList(texts(expression.path("column_names")))
                : LIST_FUNCTION.matcher(functionName(expression)).matches()
                        || Names.key(expression
                                        .path("type_expr")
                                        .path("type_name")
                                        .asText())
                                .equals("list");
    }
}
