package io.github.cameltransform.internal.warehouse;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.VettingPolicy;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The macros that a project has put in a database. They were vetted then, so any query there may call them. */
public final class StoredMacros {

    /** The name is a key. */
    public record Entry(String name, boolean isTable, boolean varying, String fingerprint) {}

    private StoredMacros() {}

    public static List<Entry> read(Sandbox session) {
        return StoreFormat.read("select name, kind, varying, fingerprint from _transform.macros", session)
                .orElse(List.of())
                .stream()
                .map(row ->
                        new Entry(row.get(0), row.get(1).equals("table"), Boolean.parseBoolean(row.get(2)), row.get(3)))
                .toList();
    }

    public static VettingPolicy.OwnFunctions asFunctions(Collection<Entry> macros) {
        Function<Predicate<Entry>, Set<String>> names =
                which -> macros.stream().filter(which).map(Entry::name).collect(Collectors.toSet());
        return new VettingPolicy.OwnFunctions(
                names.apply(any -> true), names.apply(Entry::varying), names.apply(Entry::isTable));
    }

    /** In the transaction that creates the macro. */
    public static void add(Entry macro, Sandbox session) {
        session.update("insert into _transform.macros values (%s, %s, %s, %s)"
                .formatted(
                        literal(macro.name()),
                        literal(macro.isTable() ? "table" : "scalar"),
                        macro.varying(),
                        literal(macro.fingerprint())));
    }

    public static void drop(Entry macro, Sandbox session) {
        session.update("drop macro " + (macro.isTable() ? "table " : "") + "if exists " + identifier(macro.name())
                + "; delete from _transform.macros where name = " + literal(macro.name()));
    }
}
