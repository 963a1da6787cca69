package io.github.cameltransform.internal.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes directories. */
public final class Directories {
    private Directories() {}

    /** Unlike {@link Files#createDirectories} on some JDKs, it accepts a link to a directory. */
    public static Path create(Path directory) throws IOException {
        return Files.isDirectory(directory) ? directory : Files.createDirectories(directory);
    }

    /** Makes the file's directory if need be, and gives the file's place under that directory's real path. */
    public static Path createFor(Path file) throws IOException {
        return create(file.toAbsolutePath().resolveSibling("")).toRealPath().resolve(file.getFileName());
    }
}
