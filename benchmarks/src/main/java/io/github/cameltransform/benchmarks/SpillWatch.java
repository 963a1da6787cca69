package io.github.cameltransform.benchmarks;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Looks at DuckDB's spill files under a directory for as long as it is open, since they are gone when a run ends. */
final class SpillWatch implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final AtomicLong mostBytes = new AtomicLong();

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing in the task throws, and closing cancels it.
    SpillWatch(Path directory) {
        timer.scheduleWithFixedDelay(
                () -> mostBytes.accumulateAndGet(spilled(directory.toFile()), Math::max), 0, 20, TimeUnit.MILLISECONDS);
    }

    long mostBytes() {
        return mostBytes.get();
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    // java.io.File, because it takes a file that has just been deleted as empty.
    private static long spilled(File file) {
        File[] children = file.listFiles();
        if (children != null) {
            return Arrays.stream(children).mapToLong(SpillWatch::spilled).sum();
        }
        return file.getName().startsWith("duckdb_temp_") ? file.length() : 0;
    }
}
