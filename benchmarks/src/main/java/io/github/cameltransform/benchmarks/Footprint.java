package io.github.cameltransform.benchmarks;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * What this process holds while no exchange is under way. It reads Linux's /proc. A DuckDB that was dropped without
 * being closed is not among the connections, but its native threads stay.
 */
record Footprint(long residentMiB, long descriptors, long threads, long connections, long scratchFiles) {
    /** Tables that have just been collected close their files on a cleaner's thread. */
    private static final Duration CLEANERS_TIME = Duration.ofMillis(200);

    static Footprint take(Path scratch) throws IOException, JMException, InterruptedException {
        long connections = liveConnectionsAfterCollecting();
        Thread.sleep(CLEANERS_TIME.toMillis());
        return new Footprint(
                status("VmRSS") >> 10,
                entries(Path.of("/proc/self/fd")),
                status("Threads"),
                connections,
                entries(scratch));
    }

    private static long liveConnectionsAfterCollecting() throws JMException {
        String histogram = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "gcClassHistogram",
                        new Object[] {new String[0]},
                        new String[] {String[].class.getName()});
        Matcher line = Pattern.compile("(?m)(\\d+) +\\d+ +org\\.duckdb\\.DuckDBConnection$")
                .matcher(histogram);
        if (!line.find()) {
            throw new IllegalStateException("Not even the parser's connection was counted, so a leak would not be.");
        }
        return Long.parseLong(line.group(1));
    }

    static long status(String field) throws IOException {
        Matcher line = Pattern.compile(field + ":\\s+(\\d+)").matcher(Files.readString(Path.of("/proc/self/status")));
        if (!line.find()) {
            throw new IllegalStateException("/proc/self/status has no " + field + ".");
        }
        return Long.parseLong(line.group(1));
    }

    private static long entries(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.count();
        }
    }
}
