package io.github.cameltransform.benchmarks;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TableFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether the verified cast and sort job's time and memory grow in step with its rows. Each run has a fresh process. */
public final class SortGrowth implements Comparison.Contest {
    private static final int FACTOR = 10;
    private static final int WARM_UP_ROWS = 1_000;
    private static final TableFormat FORMAT = TableFormat.PARQUET;

    private final int smallRows;
    private final Path warmUp;
    private final Path small;
    private final Path large;
    private @Nullable ChildJvm process;
    private long smallPeakKiB;
    private long largePeakKiB;

    private SortGrowth(Path directory, int smallRows) throws IOException {
        this.smallRows = smallRows;
        this.warmUp = SalesCsv.in(directory, WARM_UP_ROWS);
        this.small = SalesCsv.in(directory, smallRows);
        this.large = SalesCsv.in(directory, smallRows * FACTOR);
    }

    static Comparison comparison(int rows) {
        return new Comparison(
                "sort-growth", Growth.TARGET, true, directory -> new SortGrowth(directory, Math.max(1, rows / FACTOR)));
    }

    /** The fresh process. It is sent a source, and answers with the most memory that it has had resident, in KiB. */
    public static void main(String[] arguments) throws Exception {
        try (TransformEngine engine = TransformEngine.create()) {
            ChildJvm.serve(request -> {
                Path source = Path.of(request);
                CastSortJob.byRecipe(engine, RunOptions.defaults().withFormat(FORMAT), source, outputOf(source));
                return Long.toString(Footprint.status("VmHWM"));
            });
        }
    }

    @Override
    public String workload() {
        return String.format(Locale.ROOT, "%,d rows beside %,d", smallRows * FACTOR, smallRows);
    }

    /** The start of a JVM is left out of both times, since it would flatter their ratio. */
    @Override
    public void prepare() throws IOException {
        close();
        process = ChildJvm.start(List.of("-Xmx64m"), SortGrowth.class);
        run(warmUp);
    }

    @Override
    public void baseline() throws IOException {
        smallPeakKiB = Math.max(smallPeakKiB, run(small));
    }

    @Override
    public void candidate() throws IOException {
        largePeakKiB = Math.max(largePeakKiB, run(large));
    }

    /** The sides read different rows, so each is held to what JDBC makes of them. */
    @Override
    public boolean outputsAgree() throws IOException, SQLException {
        return agreesWithJdbc(small) && agreesWithJdbc(large);
    }

    @Override
    public Optional<Comparison.PeakMemory> peakMemory() {
        return Optional.of(new Comparison.PeakMemory(smallPeakKiB, largePeakKiB));
    }

    @Override
    public void close() throws IOException {
        if (process != null) {
            process.close();
        }
    }

    private long run(Path source) throws IOException {
        return Long.parseLong(requireNonNull(process).ask(source.toString()));
    }

    private static boolean agreesWithJdbc(Path source) throws IOException, SQLException {
        Path expected = source.resolveSibling("baseline." + FORMAT.id());
        CastSortJob.byHand(FORMAT, Runtime.getRuntime().availableProcessors(), source, expected);
        return CastSortJob.sameTable(FORMAT, expected, outputOf(source));
    }

    private static Path outputOf(Path source) {
        return source.resolveSibling("sorted-" + source.getFileName() + "." + FORMAT.id());
    }
}
