package io.github.cameltransform.benchmarks;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.ChangeBatch;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** Whether the file stops growing under a stream that replaces the same keys again and again. */
final class SteadyStream {
    static final String NAME = "steady-stream";

    private static final RunOptions WRITES = RunOptions.defaults().withWrites();
    private static final int BATCH = 1_000;
    private static final int SYMBOLS = 50_000;
    private static final int PARTS = 4;
    // Growth in step with the stream would make it 2.
    private static final double MOST = 1.25;

    private SteadyStream() {}

    /** Prints the largest size in each quarter of the stream, and says whether the last is near the second. */
    static boolean run(int batches, Path directory) throws IOException {
        Path file = PriceTables.newFile(directory, NAME);
        long[] peaks = new long[PARTS];
        long delivered = 0;
        try (TransformEngine engine = TransformEngine.create()) {
            engine.execute(file, """
                    CREATE TABLE prices (symbol String, price Float64, PRIMARY KEY (symbol));
                    CREATE TABLE quotes (symbol String, price Float64, PRIMARY KEY (symbol));
                    CREATE TRANSFORM latest INTO quotes AS SELECT symbol, price FROM prices WHERE price > 0
                    """, WRITES);
            for (long batch = 0; batch < batches; batch++) {
                engine.insert(
                        file, "prices", SourceData.rows(PriceTables.ticks(batch * BATCH + 1, BATCH, SYMBOLS)), WRITES);
                ChangeBatch changes = engine.changes(file, "quotes", "reader", BATCH, Limits.defaults())
                        .orElseThrow();
                delivered += changes.rows().size();
                changes.acknowledge();
                int part = (int) (batch * PARTS / batches);
                peaks[part] = Math.max(peaks[part], file.toFile().length() + new File(file + ".wal").length());
            }
        }
        double ratio = (double) peaks[PARTS - 1] / peaks[1];
        boolean passed = ratio <= MOST && delivered == (long) batches * BATCH;
        System.out.printf(
                Locale.ROOT,
                "%s: %,d rows over %,d keys, %,d delivered. Largest file and log by quarter: %s MiB."
                        + " Last to second: %.2fx, at most %.2fx: %s.%n%n",
                NAME,
                (long) batches * BATCH,
                SYMBOLS,
                delivered,
                Arrays.stream(peaks)
                        .mapToObj(peak -> String.format(Locale.ROOT, "%.1f", peak / 1048576.0))
                        .collect(joining(", ")),
                ratio,
                MOST,
                passed ? "passed" : "failed");
        return passed;
    }
}
