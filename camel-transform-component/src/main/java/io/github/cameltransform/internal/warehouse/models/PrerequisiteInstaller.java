package io.github.cameltransform.internal.warehouse.models;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.warehouse.StoredMacros;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes the schemas and macros that models need. Each has a transaction of its own, which workers would otherwise conflict over. */
final class PrerequisiteInstaller {
    private final Macros macros;
    private final Set<String> schemas = new HashSet<>();
    private final Map<String, StoredMacros.Entry> stored = new HashMap<>();

    PrerequisiteInstaller(Macros macros, Sandbox session) {
        this.macros = macros;
        StoredMacros.read(session).forEach(entry -> stored.put(entry.name(), entry));
    }

    /** A macro is made only now, because one that reads a table needs it to exist. */
    synchronized void prepareFor(Model model, Sandbox session) {
        if (!schemas.contains(Names.key(model.name().schema()))) {
            session.inWriteTransaction(() -> session.update(
                    "create schema if not exists " + identifier(model.name().schema())));
            schemas.add(Names.key(model.name().schema()));
        }
        installMacrosOf(model, session);
    }

    /** Also for a model that is up to date: a view follows whichever macro is in the database. */
    synchronized void installMacrosOf(Model model, Sandbox session) {
        macros.all().stream()
                .filter(macro -> model.calls().contains(macro.entry().name()))
                .forEachOrdered(macro -> install(macro, session));
    }

    /** Drops the macros that the project no longer has, and makes those that no model needed. Gives the errors of any that DuckDB refuses. */
    synchronized List<TransformError> syncMacros(Sandbox session) {
        Problems problems = new Problems();
        macros.all().forEach(macro -> problems.attempt(() -> install(macro, session)));
        for (StoredMacros.Entry entry : stored.values()) {
            if (!macros.policy().functions().all().contains(entry.name())) {
                session.inWriteTransaction(() -> {
                    StoredMacros.drop(entry, session);
                    return entry;
                });
            }
        }
        return problems.all();
    }

    private StoredMacros.Entry install(Macros.Vetted macro, Sandbox session) {
        StoredMacros.Entry entry = macro.entry();
        StoredMacros.Entry old = stored.get(entry.name());
        if (!entry.equals(old)) {
            try {
                session.inWriteTransaction(() -> {
                    if (old != null) {
                        StoredMacros.drop(old, session);
                    }
                    StoredMacros.add(entry, session);
                    return session.update(macro.macro().createSql());
                });
            } catch (DuckDbException e) {
                TransformError error = e.toError("macro " + entry.name());
                throw macro.macro().location().own(error).exception();
            }
            stored.put(entry.name(), entry);
        }
        return entry;
    }
}
