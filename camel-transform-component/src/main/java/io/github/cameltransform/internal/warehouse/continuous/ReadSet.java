package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.warehouse.Tables;
import java.util.List;
import java.util.Map;

/**
 * The tables whose rows some work looks at.
 *
 * @param named by their keys
 * @param unnamed whether it may look at any other too, as a macro can
 */
record ReadSet(List<String> named, boolean unnamed) {
    static final ReadSet NOTHING = new ReadSet(List.of(), false);
    static final ReadSet EVERYTHING = new ReadSet(List.of(), true);

    /** Those of the tables that it takes in. A view, too, may read any. */
    List<LoggedTable> among(List<LoggedTable> tables, Sandbox session) {
        if (tables.isEmpty() || unnamed) {
            return tables;
        }
        Map<String, Tables.Kind> kinds = Tables.kinds(session);
        return named.stream().anyMatch(key -> kinds.get(key) == Tables.Kind.VIEW)
                ? tables
                : tables.stream()
                        .filter(table -> named.contains(table.name().key()))
                        .toList();
    }
}
