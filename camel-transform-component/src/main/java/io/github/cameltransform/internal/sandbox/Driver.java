package io.github.cameltransform.internal.sandbox;

import org.duckdb.DuckDBDriver;
import io.github.cameltransform.api.Limits;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
/** Starts DuckDBs. */
final class Driver {
    private Driver() {}

    /** To a new one in memory, which is not confined yet. */
    static Connection connect(Limits limits) {
        Properties properties = new Properties();
        properties.setProperty("threads", Integer.toString(limits.threads()));
        try {
            Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", properties);
            NativeLibrary.unlinkUnpackedCopy();
            return connection;
        } catch (SQLException | LinkageError e) {
            throw Confinement.unconfined("it does not start on this host (" + e + ")");
        }
    }
}
