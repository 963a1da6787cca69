package io.github.cameltransform.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** Judges a soak by its footprints, which were taken at even intervals. The first quarter is the warm-up. */
record SoakResult(List<Footprint> footprints, long wrongReplies) {
    private static final double MEMORY_GROWTH = 1.10;

    /** Idle threads and parsers are pooled, and a pool grows with its busiest moment: by so much for each sender. */
    private static final long POOLED = Soak.THREADS;

    private record Finding(String measure, long early, long late, long most) {
        boolean met() {
            return late <= most;
        }

        String row() {
            return String.format(
                    Locale.ROOT, "| %s | %,d | %,d | %,d | %s |\n", measure, early, late, most, met() ? "yes" : "no");
        }
    }

    boolean passed() {
        return wrongReplies == 0 && scratchFiles() == 0 && findings().stream().allMatch(Finding::met);
    }

    String table() {
        return findings().stream()
                .map(Finding::row)
                .collect(joining(
                        "",
                        """
                | Measure | Second quarter | Last quarter | At most | Met |
                |---|--:|--:|--:|---|
                """,
                        "\nWrong replies: " + wrongReplies + ". Scratch files left: " + scratchFiles() + ".\n"));
    }

    private long scratchFiles() {
        return footprints.stream().mapToLong(Footprint::scratchFiles).max().orElseThrow();
    }

    private List<Finding> findings() {
        long memory = median(1, Footprint::residentMiB);
        return List.of(
                new Finding("resident memory, MiB", memory, median(3, Footprint::residentMiB), (long)
                        (memory * MEMORY_GROWTH)),
                level("file descriptors", Footprint::descriptors, 2),
                level("threads, native ones included", Footprint::threads, 2 * POOLED),
                level("DuckDB connections", Footprint::connections, POOLED));
    }

    private Finding level(String measure, ToLongFunction<Footprint> value, long slack) {
        long early = median(1, value);
        return new Finding(measure, early, median(3, value), early + slack);
    }

    private long median(int quarter, ToLongFunction<Footprint> value) {
        int size = footprints.size() / 4;
        return footprints.subList(quarter * size, (quarter + 1) * size).stream()
                .mapToLong(value)
                .sorted()
                .toArray()[size / 2];
    }
}
