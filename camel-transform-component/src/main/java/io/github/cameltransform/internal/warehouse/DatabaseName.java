package io.github.cameltransform.internal.warehouse;

import io.github.cameltransform.api.ErrorCode;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Refuses the names that mean something other than a file to DuckDB. Here they would silently become one. */
public final class DatabaseName {
    private static final Pattern IN_MEMORY = Pattern.compile("(?i):memory:");

    /** A service, a URL, another engine or the home directory. One letter before a colon is a drive. */
    private static final Pattern ELSEWHERE = Pattern.compile("\\w{2,}:|~[/\\\\]");

    private DatabaseName() {}

    /** For a path from the working directory. */
    public static void requireFile(Path file) {
        objection(file.toString(), Path.of("")).ifPresent(detail -> {
            throw ErrorCode.TRANSFORM_PLAN_INVALID.error(detail).exception();
        });
    }

    /** What is wrong with the name as it was written, if anything. */
    public static Optional<String> objection(String name, Path directory) {
        String cure = " or write ./" + name + " for a file of that very name.";
        if (IN_MEMORY.matcher(name).lookingAt()) {
            return Optional.of("the database is " + name + ", but it cannot be kept in memory."
                    + " Name a file, in a temporary directory if it need not last," + cure);
        }
        // java.io.File, because Windows has no Path for such a name.
        if (ELSEWHERE.matcher(name).lookingAt()
                && !new File(directory.toAbsolutePath().toFile(), name).isFile()) {
            return Optional.of("the database is " + name + ", but a prefix such as md:, s3: or ~ has no meaning here."
                    + " Give the path of a local file," + cure);
        }
        return Optional.empty();
    }
}
