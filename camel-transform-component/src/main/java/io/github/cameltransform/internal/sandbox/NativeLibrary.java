package io.github.cameltransform.internal.sandbox;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The driver unpacks 70 MB of native code into the temporary directory, and deletes it only on a clean exit. */
final class NativeLibrary {
    private static final Logger LOG = LoggerFactory.getLogger(NativeLibrary.class);
    private static final Pattern UNPACKED_COPY = Pattern.compile(" (/.*/libduckdb_java\\d+\\.so)$");
    private static final AtomicBoolean TRIED = new AtomicBoolean();

    private NativeLibrary() {}

    /** Once it is loaded the file is not needed, so a killed process need not leave it behind. Only Linux says where it is. */
    static void unlinkUnpackedCopy() {
        if (TRIED.getAndSet(true)) {
            return;
        }
        try (Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
            mappings.map(UNPACKED_COPY::matcher)
                    .filter(Matcher::find)
                    .findFirst()
                    .ifPresent(copy -> new File(copy.group(1)).delete());
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("DuckDB's unpacked library stays until the process exits", e);
        }
    }
}
