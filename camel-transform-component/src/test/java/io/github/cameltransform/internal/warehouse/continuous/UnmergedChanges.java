package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.internal.sandbox.Databases;
import java.nio.file.Path;

/** Lets a test see how many changes wait. A query cannot tell, since it merges them first. */
public final class UnmergedChanges {
    private UnmergedChanges() {}

    /** An engine has the database open. The table goes by its key. */
    public static long of(Path database, String table) {
        Databases databases = new Databases();
        try {
            var last = databases.at(database).cached(ChangeLogAccess.LastRegistry.class);
            return last.orElseThrow().registry().table(table).orElseThrow().unmerged();
        } finally {
            databases.close(unused -> {});
        }
    }
}
