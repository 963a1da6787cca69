package io.github.cameltransform.internal.sql;

import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Set;

/** A name in a FROM clause that may mean a CTE. Its parts are kept as keys. */
public record CteName(List<String> parts) {
    public CteName {
        parts = parts.stream().map(Names::key).toList();
    }

    public static CteName of(String name) {
        return new CteName(List.of(name));
    }

    /** Only there does {@code recurring.name} mean the CTE. Anywhere else it is a table in a schema. */
    public static Set<CteName> inRecursiveArm(String name) {
        return Set.of(of(name), new CteName(List.of("recurring", name)));
    }
}
