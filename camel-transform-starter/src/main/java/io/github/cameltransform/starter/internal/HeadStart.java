package io.github.cameltransform.starter.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;

/** Loads what every command needs on a second core, while the first reads the arguments. */
final class HeadStart {
    private HeadStart() {}

    static void begin() {
        Thread thread = new Thread(HeadStart::load, "head-start");
        thread.setDaemon(true);
        thread.start();
    }

    // Nothing here may make a logger: the command has yet to set logging up.
    private static void load() {
        try {
            Class.forName("org.duckdb.DuckDBDriver");
            Class.forName("org.duckdb.DuckDBNative");
            new ObjectMapper().readTree("{}");
            MessageDigest.getInstance("SHA-256");
        } catch (ClassNotFoundException | IOException | GeneralSecurityException | LinkageError e) {
            // The command meets the same fault, and reports it.
        }
    }
}
