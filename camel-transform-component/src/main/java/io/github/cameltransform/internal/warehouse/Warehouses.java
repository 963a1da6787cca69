package io.github.cameltransform.internal.warehouse;

import io.github.cameltransform.api.SqlFunction;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Database;
import io.github.cameltransform.internal.sandbox.Databases;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Vetter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** One engine's way into database files. Thread-safe. */
public record Warehouses(Vetter vetter, List<SqlFunction> functions, Databases databases) {
    public Warehouses(Vetter vetter, List<SqlFunction> functions) {
        this(vetter, functions, new Databases());
    }

    public Database at(Path file) {
        return databases.at(file);
    }

    /** A session that ends with the run, if it is not closed before. A database of a later format is refused. */
    public Sandbox connect(Database database, Workspace workspace) {
        Sandbox session = workspace.sandboxes().connect(database, functions);
        StoreFormat.requireKnown(database, session);
        return session;
    }

    /** An empty database that ends with the run. */
    public Sandbox inMemory(Workspace workspace) {
        return workspace.sandboxes().connectInMemory(functions);
    }

    /** The last use is of each database that is open, of a known format, and about to be closed. */
    public void close(Consumer<Database> lastUse) {
        databases.close(database -> {
            if (StoreFormat.isKnown(database)) {
                lastUse.accept(database);
            }
        });
    }
}
