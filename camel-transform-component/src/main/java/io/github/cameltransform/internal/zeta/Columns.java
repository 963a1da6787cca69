package io.github.cameltransform.internal.zeta;

import io.github.cameltransform.internal.support.Names;
import java.util.List;

/** What the names in a query stand for. */
interface Columns {
    Value find(List<String> path, boolean mayBeAbsent);

    /** For an expression that deals with NULL: a message may leave out an optional key. */
    default Columns absentAsNull() {
        return (path, mayBeAbsent) -> find(path, true);
    }

    static boolean namesInput(String name, String input) {
        return Names.keys(List.of(input, "dual")).contains(Names.key(name));
    }
}
