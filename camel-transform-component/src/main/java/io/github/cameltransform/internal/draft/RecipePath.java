package io.github.cameltransform.internal.draft;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.internal.io.IoFailures;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The path by which a recipe names a file.
 *
 * @param isUnderRoot false if the path is only the file's name, because no path may leave the root
 */
record RecipePath(String path, boolean isUnderRoot) {
    static RecipePath of(Path file, Optional<Path> root) {
        try {
            Path real = file.toRealPath();
            if (root.isEmpty() || !real.startsWith(root.get().toRealPath())) {
                return new RecipePath(String.valueOf(real.getFileName()), false);
            }
            // A link such as latest.csv keeps its name.
            Path named = file.toAbsolutePath().resolveSibling(".").toRealPath().resolve(file.getFileName());
            Path realRoot = root.get().toRealPath();
            Path relative = realRoot.relativize(named.startsWith(realRoot) ? named : real);
            return new RecipePath(relative.toString().replace(File.separatorChar, '/'), true);
        } catch (IOException e) {
            throw ErrorCode.TRANSFORM_SOURCE_INVALID
                    .error("the path of " + file + " cannot be followed: " + IoFailures.describe(e)
                            + ". Check it and the source root.")
                    .exception();
        }
    }
}
