package io.github.cameltransform.internal.sandbox;

import static java.util.Objects.requireNonNullElse;

import io.github.cameltransform.api.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.duckdb.DuckDBDriver;

/** Starts DuckDBs. */
final class Driver {
    private Driver() {}

    /** To a new one in memory, which is not confined yet. */
    static Connection connect() {
        Properties properties = new Properties();
        properties.setProperty("threads", "1");
        // A COPY that fails or is cancelled can deadlock with DuckDB's I/O threads, and no cancel ends that.
        properties.setProperty("async_threads", "0");
        try {
            Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", properties);
            NativeLibrary.unlinkUnpackedCopy();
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
}
