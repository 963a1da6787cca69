package io.github.cameltransform.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Spells measurements as the rows of a Markdown table, and names the hardware. */
final class Report {
    static final String HEADING = """
            | Comparison | Workload | Rounds | Baseline | Candidate | Ratio | Target | Met |
            |---|---|--:|--:|--:|--:|--:|---|
            """;

    private Report() {}

    static String row(Measurement measurement) {
        return String.format(
                Locale.ROOT,
                "| %s | %s | %d | %,.1f ms | %,.1f ms | %s |\n",
                measurement.comparison().name(),
                measurement.workload(),
                measurement.rounds(),
                measurement.baseline().toNanos() / 1e6,
                measurement.candidate().toNanos() / 1e6,
                measurement.comparison().target().cells(measurement.ratio()));
    }

    static String hardware() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return String.format(
                Locale.ROOT,
                "%s, %d logical cores, %.1f GiB, %s %s, Java %s with a heap of %d MiB",
                processor().orElse("an unnamed processor"),
                system.getAvailableProcessors(),
                system.getTotalMemorySize() / (double) (1L << 30),
                system.getName(),
                system.getArch(),
                Runtime.version(),
                Runtime.getRuntime().maxMemory() >> 20);
    }

    private static Optional<String> processor() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst();
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }
}
