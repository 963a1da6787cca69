package io.github.cameltransform.benchmarks;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The verified cast and sort job under a memory limit that its rows exceed, beside one in which they fit. */
final class SortSpill implements Comparison.Contest {
    private static final long AMPLE_MIB = 4096;
    private static final long TIGHT_MIB = 128;

    /** Fewer rows would fit in the least memory that DuckDB needs to read a CSV. */
    private static final int LEAST_ROWS = 1_500_000;

    private final int rows;
    private final Path source;
    private final Path scratch;
    private final Path baselineOutput;
    private final Path candidateOutput;
    private final TransformEngine engine;
    private long spilledBytes;

    private SortSpill(Path directory, int rows) throws IOException {
        this.rows = rows;
        this.source = SalesCsv.in(directory, rows);
        this.scratch = directory.resolve("spill");
        this.baselineOutput = directory.resolve("baseline.csv");
        this.candidateOutput = directory.resolve("candidate.csv");
        this.engine = TransformEngine.builder().scratchDirectory(scratch).build();
    }

    static Comparison comparison(int rows) {
        return new Comparison(
                "sort-spill", Target.NONE, true, directory -> new SortSpill(directory, Math.max(rows, LEAST_ROWS)));
    }

    @Override
    public String workload() {
        return String.format(
                Locale.ROOT,
                "%s; the two derivations spilled %.0f MB under %d MiB each",
                SalesCsv.describe(source, rows),
                spilledBytes / 1e6,
                TIGHT_MIB);
    }

    @Override
    public void baseline() throws IOException {
        if (bytesSpilledUnder(AMPLE_MIB, baselineOutput) > 0) {
            throw new IllegalStateException("The sort spilled under " + AMPLE_MIB + " MiB too. Give fewer rows.");
        }
    }

    @Override
    public void candidate() throws IOException {
        spilledBytes = bytesSpilledUnder(TIGHT_MIB, candidateOutput);
        if (spilledBytes == 0) {
            throw new IllegalStateException("No spill was seen under " + TIGHT_MIB + " MiB. Give more rows.");
        }
    }

    @Override
    public boolean outputsAgree() throws IOException {
        return Files.mismatch(baselineOutput, candidateOutput) < 0;
    }

    @Override
    public void close() {
        engine.close();
    }

    private long bytesSpilledUnder(long limitMiB, Path output) throws IOException {
        RunOptions options = RunOptions.defaults().withLimits(Limits.defaults().withMemoryBytes(limitMiB << 20));
        try (SpillWatch watch = new SpillWatch(scratch)) {
            CastSortJob.byRecipe(engine, options, source, output);
            return watch.mostBytes();
        }
    }
}
