package io.github.cameltransform.internal.sandbox;

import static java.util.Objects.requireNonNullElse;

import io.github.cameltransform.api.ErrorCode;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts DuckDBs. */
final class Driver {
    private static final Logger LOG = LoggerFactory.getLogger(Driver.class);
    private static final Pattern UNPACKED_LIBRARY = Pattern.compile(" (/.*/libduckdb_java\\d+\\.so)$");
    private static final AtomicBoolean LOADED = new AtomicBoolean();

    private Driver() {}

    /** To a new one in memory, which is not confined yet. */
    static Connection connect() {
        Properties properties = new Properties();
        properties.setProperty("threads", "1");
        // A COPY that fails or is cancelled can deadlock with DuckDB's I/O threads, and no cancel ends that.
        properties.setProperty("async_threads", "0");
        try {
            Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", properties);
            if (!LOADED.getAndSet(true)) {
                unlinkLibrary();
            }
            return connection;
        } catch (SQLException | LinkageError e) {
            // The driver tries once in a JVM's life, and no option of ours moves the place.
            throw ErrorCode.TRANSFORM_ENGINE_UNCONFINED
                    .error(
                            "DuckDB did not start, so no step was tried: " + requireNonNullElse(e.getCause(), e)
                                    + ". Its library needs glibc, and is unpacked into "
                                    + System.getProperty("java.io.tmpdir")
                                    + ", which must exist, be writable and not be mounted noexec. Start Java again with -Djava.io.tmpdir=DIR, naming such a directory; the launcher takes that in JAVA_OPTS.")
                    .exception();
        }
    }

    /** The driver unpacks 70 MB of native code, which a killed process would leave behind. Only Linux says where it is. */
    private static void unlinkLibrary() {
        try (Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
            mappings.map(UNPACKED_LIBRARY::matcher)
                    .filter(Matcher::find)
                    .findFirst()
                    .ifPresent(copy -> new File(copy.group(1)).delete());
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("DuckDB's unpacked library stays until the process exits", e);
        }
    }
}
