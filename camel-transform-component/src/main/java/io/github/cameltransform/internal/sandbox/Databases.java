package io.github.cameltransform.internal.sandbox;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.internal.io.Directories;
import io.github.cameltransform.internal.io.IoFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The database files that one engine has used. It holds them until it closes, and shares them with the process's other engines. */
public final class Databases {
    private static final Map<Path, Shared> OF_PROCESS = new HashMap<>();

    private record Shared(Database database, Set<Databases> holders) {}

    /** Makes the directory if need be. The file is opened, or made, by the first session. */
    public Database at(Path file) {
        Path real = realPath(file);
        synchronized (OF_PROCESS) {
            Shared shared = OF_PROCESS.computeIfAbsent(
                    real, path -> new Shared(new Database(Optional.of(path)), new HashSet<>()));
            shared.holders().add(this);
            return shared.database();
        }
    }

    /** Those that no other engine holds are closed, after their last use if their file is still there. */
    public void close(Consumer<Database> lastUse) {
        synchronized (OF_PROCESS) {
            for (Path file : List.copyOf(OF_PROCESS.keySet())) {
                Shared shared = requireNonNull(OF_PROCESS.get(file));
                if (shared.holders().remove(this) && shared.holders().isEmpty()) {
                    OF_PROCESS.remove(file);
                    try {
                        if (Files.exists(file)) {
                            lastUse.accept(shared.database());
                        }
                    } finally {
                        shared.database().close();
                    }
                }
            }
        }
    }

    private static Path realPath(Path file) {
        try {
            if (Files.exists(file)) {
                return file.toRealPath();
            }
            if (Files.isSymbolicLink(file) && Files.notExists(file)) {
                // Or the file would have one name now, and another once it is made.
                return realPath(file.resolveSibling(Files.readSymbolicLink(file)));
            }
            return Directories.createFor(file);
        } catch (IOException e) {
            throw new Database(Optional.of(file))
                    .unavailable(IoFailures.describe(e) + ". Check the path and its permissions")
                    .exception();
        }
    }
}
