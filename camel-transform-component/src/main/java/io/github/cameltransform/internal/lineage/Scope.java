package io.github.cameltransform.internal.lineage;

import io.github.cameltransform.internal.sql.CteName;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What names mean at one place in a query.
 *
 * @param aliases the items of the select list so far
 * @param lambdas the keys of the parameters of the enclosing lambdas
 * @param arguments of the macro whose body this is, by the keys of its parameters
 */
record Scope(
        From from,
        List<Slot> aliases,
        Set<String> lambdas,
        Map<String, MacroArgument> arguments,
        Map<CteName, Shape> ctes,
        @Nullable Scope outer) {
    static final Scope EMPTY = new Scope(From.NOTHING, List.of(), Set.of(), Map.of(), Map.of(), null);

    Scope inside(From inner) {
        return new Scope(inner, List.of(), lambdas, arguments, ctes, this);
    }

    Scope withAliases(List<Slot> items) {
        return new Scope(from, items, lambdas, arguments, ctes, outer);
    }

    Scope withLambda(Set<String> parameters) {
        Set<String> all = new HashSet<>(lambdas);
        all.addAll(parameters);
        return new Scope(from, aliases, all, arguments, ctes, outer);
    }

    Scope withCte(Set<CteName> names, Shape shape) {
        Map<CteName, Shape> all = new HashMap<>(ctes);
        names.forEach(name -> all.put(name, shape));
        return new Scope(from, aliases, lambdas, arguments, all, outer);
    }

    /** A macro is pasted in where it is called, so it sees the caller's CTEs. */
    Scope ofMacro(Map<String, MacroArgument> given) {
        return new Scope(From.NOTHING, List.of(), Set.of(), given, ctes, null);
    }

    /** Of a column reference. One that nothing here explains may be any column in sight. */
    Feeds feedsOf(List<String> parts) {
        return find(parts)
                .orElseGet(() -> parts.size() == 1 && Vetter.isReservedWord(parts.get(0))
                        ? Feeds.NONE
                        : inSight().inDoubt());
    }

    /** Nothing, if the name is no column, table, alias or parameter. */
    Optional<Feeds> find(List<String> parts) {
        String first = Names.key(parts.get(0));
        List<Slot> found = new ArrayList<>();
        if (lambdas.contains(first)) {
            // The list that it ranges over is another argument of the same call.
            found.add(Slot.one("", Feeds.NONE));
            qualified(parts).ifPresent(found::addAll);
        } else {
            found.addAll(candidates(parts));
            Optional.ofNullable(arguments.get(first))
                    .ifPresent(argument -> found.add(Slot.one("", argument.feedsAmong(tablesInSight()))));
        }
        return Optional.of(found).filter(some -> !some.isEmpty()).map(some -> Feeds.anyOf(Shape.feedsOf(some)));
    }

    /** Whether the reference is surely to a whole column that is a list. */
    boolean isList(List<String> parts) {
        List<Slot> found = candidates(parts);
        return found.size() == 1 && found.get(0).isList() && found.get(0).isNamed(parts.get(parts.size() - 1));
    }

    // In DuckDB's order: a table's column, a column or its field, an alias, a table's row, and then the outer query.
    private List<Slot> candidates(List<String> parts) {
        Optional<List<Slot>> ofTable = qualified(parts);
        if (ofTable.isPresent()) {
            return ofTable.get();
        }
        String first = parts.get(0);
        List<Slot> found = new ArrayList<>(from.candidates(first));
        if (from.star().surelyHas(first)) {
            return found;
        }
        String alias = parts.size() > 1 && Names.key(first).equals("alias") ? parts.get(1) : first;
        List<Slot> certain = new ArrayList<>(
                aliases.stream().filter(item -> item.isNamed(alias)).toList());
        if (parts.size() == 1) {
            from.tablesNamed(first)
                    .forEach(table -> certain.add(Slot.one("", table.shape().values())));
        }
        found.addAll(certain.isEmpty() && outer != null ? outer.candidates(parts) : certain);
        return found;
    }

    private Optional<List<Slot>> qualified(List<String> parts) {
        List<Slot> found = new ArrayList<>();
        for (int column = Math.min(parts.size() - 1, 3); column > 0 && found.isEmpty(); column--) {
            for (From.Table table : from.tablesNamed(parts.get(column - 1))) {
                if (column == 1 || table.schema().equals(Optional.of(Names.key(parts.get(column - 2))))) {
                    found.addAll(table.shape().candidates(parts.get(column)));
                }
            }
        }
        return Optional.of(found).filter(some -> !some.isEmpty());
    }

    List<From.Table> tablesInSight() {
        return outer == null
                ? from.tables()
                : Stream.concat(from.tables().stream(), outer.tablesInSight().stream())
                        .toList();
    }

    private Feeds inSight() {
        return from.everything()
                .values()
                .plus(
                        outer == null
                                ? Feeds.allOf(arguments.values().stream()
                                        .map(MacroArgument::feeds)
                                        .toList())
                                : outer.inSight());
    }
}
