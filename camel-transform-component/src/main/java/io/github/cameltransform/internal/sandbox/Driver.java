package io.github.cameltransform.internal.sandbox;

import static java.util.Objects.requireNonNullElse;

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
            throw Confinement.unconfined(
                    "it does not start on this host, where its library is unpacked into java.io.tmpdir ("
                            + requireNonNullElse(e.getCause(), e) + ")");
        }
    }
}
