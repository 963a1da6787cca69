package io.github.cameltransform.starter.internal;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Limits;
import java.nio.file.Path;
import java.util.function.Function;
import org.apache.camel.util.TimeUtils;
import picocli.CommandLine.Option;

/** The ceilings and scratch space, for every command that calls the engine. */
final class EngineFlags {
    private Limits limits = Limits.defaults();
    private final TransformEngine.Builder engine = TransformEngine.builder();

    @Option(names = "--max-rows", paramLabel = "N", description = "The most rows in the table (10000000).")
    void maxRows(long rows) {
        limits = limits.withMaxRows(rows);
    }

    @Option(names = "--timeout", paramLabel = "TIME", description = "The longest a run may take, such as 30s (10m).")
    void timeout(String time) {
        if (!time.matches("(\\d+(ms|[smhd]))+")) {
            throw new IllegalArgumentException("'" + time + "' is not a time. Write it as 500ms, 30s or 10m.");
        }
        limits = limits.withTimeout(TimeUtils.toDuration(time));
    }

    @Option(
            names = "--memory-limit",
            paramLabel = "SIZE",
            description = "DuckDB's memory for each derivation, such as 512MiB.")
    void memoryLimit(String size) {
        limits = limits.withMemoryBytes(Limits.parseSize(size));
    }

    @Option(names = "--scratch-limit", paramLabel = "SIZE", description = "Disk space for the run, such as 10GiB.")
    void scratchLimit(String size) {
        limits = limits.withScratchBytes(Limits.parseSize(size));
    }

    @Option(names = "--threads", paramLabel = "N", description = "Threads for each derivation (1).")
    void threads(int threads) {
        limits = limits.withThreads(threads);
    }

    @Option(names = "--scratch-directory", paramLabel = "DIR", description = "Where temporary files go.")
    void scratchDirectory(Path directory) {
        engine.scratchDirectory(directory);
    }

    Limits limits() {
        return limits;
    }

    /** Calls the engine. Ctrl-C cancels the call and removes its scratch files. */
    <T> T call(Function<TransformEngine, T> work) {
        try (TransformEngine started = engine.build()) {
            Runtime.getRuntime().addShutdownHook(new Thread(started::close));
            return work.apply(started);
        }
    }
}
