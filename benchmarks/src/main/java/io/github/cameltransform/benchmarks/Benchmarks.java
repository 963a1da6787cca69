package io.github.cameltransform.benchmarks;

import io.github.cameltransform.api.TableFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the comparisons whose names start with one of the arguments, or all of them. */
public final class Benchmarks {
    private static final int ROWS = Integer.getInteger("rows", 3_000_000);
    private static final int STREAM_ROWS = Math.min(ROWS, 1_000_000);
    private static final int PAGES = Integer.getInteger("pages", 5_000);
    private static final int ROUNDS = Integer.getInteger("rounds", 7);

    private static final List<Comparison> ALL = Stream.concat(
                    Stream.of(
                            CastSortWrite.comparison(TableFormat.PARQUET, ROWS),
                            CastSortWrite.comparison(TableFormat.CSV, ROWS),
                            ReadCleanCsv.unverified(ROWS),
                            ReadCleanCsv.verified(ROWS),
                            Growth.ofPages(PAGES)),
                    Stream.of(SalesFile.values()).map(kind -> Growth.ofRows(kind, STREAM_ROWS)))
            .toList();

    private Benchmarks() {}

    public static void main(String[] names) throws Exception {
        for (String name : names) {
            if (ALL.stream().noneMatch(comparison -> comparison.name().startsWith(name))) {
                System.err.println("There is no comparison " + name + ". Choose from "
                        + ALL.stream().map(Comparison::name).toList() + ".");
                System.exit(2);
            }
        }
        Harness harness =
                new Harness(Files.createDirectories(Path.of("data").toAbsolutePath()), ROUNDS, System::nanoTime);
        List<Measurement> measurements = new ArrayList<>();
        for (Comparison comparison : ALL) {
            if (names.length == 0 || Stream.of(names).anyMatch(comparison.name()::startsWith)) {
                System.err.println("Measuring " + comparison.name());
                measurements.add(harness.measure(comparison));
            }
        }
        System.out.print(Report.of(measurements));
    }
}
