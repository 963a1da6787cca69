package io.github.cameltransform.starter.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;

/** Loads what every command needs on a second core, while the first reads the arguments. */
final class HeadStart {
    private HeadStart() {}

    static void begin() {
        // No flag has such a type, and picocli would load them all.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        Thread thread = new Thread(HeadStart::load, "head-start");
        thread.setDaemon(true);
        thread.start();
    }

    // Nothing here may make a logger: the command has yet to set logging up.
    private static void load() {
        try {
            Class.forName("org.duckdb.DuckDBDriver");
            // A library that has to be unpacked would be left half written by a command that ends first.
            if (HeadStart.class.getResource("/" + QuickStart.library()) == null) {
                Class.forName("org.duckdb.DuckDBNative");
            }
            new ObjectMapper().readTree("{}");
            MessageDigest.getInstance("SHA-256");
        } catch (ClassNotFoundException | IOException | GeneralSecurityException | LinkageError e) {
            // The command meets the same fault, and reports it.
        }
    }
}
