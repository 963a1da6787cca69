package io.github.cameltransform.internal.source.locate;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Keeps a recipe's paths inside the directory that the operator chose. */
final class SourceRoot {
    private SourceRoot() {}

    /** The real path of the file. */
    static Path resolve(Optional<Path> root, String path, SourceErrors errors) {
        Path directory = root.orElseThrow(() -> errors.invalid("has the path " + path
                + ", but there is no source root. Set sourceRoot (--source-root), or supply the data."));
        try {
            Path realRoot = directory.toRealPath();
            Path file = realRoot.resolve(path);
            // Judged by its spelling first, so that the error never tells whether a file outside exists.
            if (!file.normalize().startsWith(realRoot)
                    && !file.normalize().startsWith(directory.toAbsolutePath().normalize())) {
                throw outside(path, errors);
            }
            Path real = file.toRealPath();
            if (!real.startsWith(realRoot)) {
                throw outside(path, errors);
            }
            return real;
        } catch (NoSuchFileException e) {
            throw errors.invalid("is missing: there is no " + path + " under the source root "
                    + directory.toAbsolutePath().normalize() + ". Check its path and sourceRoot (--source-root).");
        } catch (InvalidPathException e) {
            throw errors.invalid("has a path that this host cannot spell: " + e.getMessage()
                    + ". Run Java in a UTF-8 locale, or rename the file.");
        } catch (IOException e) {
            throw errors.unreadable(e);
        }
    }

    /** Whether the root is there, and has nothing at the path. All else is for {@link #resolve} to judge. */
    static boolean lacks(Optional<Path> root, String path) {
        try {
            return root.filter(Files::isDirectory)
                    .map(Path::toAbsolutePath)
                    .filter(directory -> directory.resolve(path).normalize().startsWith(directory.normalize())
                            && Files.notExists(directory.resolve(path), LinkOption.NOFOLLOW_LINKS))
                    .isPresent();
        } catch (InvalidPathException e) {
            return false;
        }
    }

    private static TransformException outside(String path, SourceErrors errors) {
        return errors.invalid("has the path " + path
                + ", which leaves the source root. Move the file under it, or set sourceRoot (--source-root).");
    }
}
