package io.github.cameltransform.internal.zeta;

import io.github.cameltransform.internal.support.Names;
import java.util.List;

/** What the names in a query stand for. */
interface Columns {
    Value find(List<String> path);

    static boolean namesInput(String name, String input) {
        return Names.keys(List.of(input, "dual")).contains(Names.key(name));
    }
}
