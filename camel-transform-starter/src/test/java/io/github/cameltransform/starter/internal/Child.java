package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process started by a test, which closing kills. */
record Child(Process process, Path out, Path err) implements AutoCloseable {
    static final Path LAUNCHER = Path.of("../camel-transform").toAbsolutePath().normalize();
    static final Duration PATIENCE = Duration.ofMinutes(2);

    /** The directory is its working and temporary directory, and receives its output. */
    static Child start(Path directory, Map<String, String> environment, Object... command) throws IOException {
        Path out = Files.createTempFile(directory, "stdout", "");
        Path err = Files.createTempFile(directory, "stderr", "");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.of(command).map(String::valueOf).toList())
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().put("TMPDIR", directory.toString());
        builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        builder.environment().putAll(environment);
        return new Child(builder.start(), out, err);
    }

    static Outcome run(Path directory, Map<String, String> environment, Object... command)
            throws IOException, InterruptedException {
        try (Child child = start(directory, environment, command)) {
            return child.outcome();
        }
    }

    Outcome outcome() throws IOException, InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("the process ended")
                .isTrue();
        return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
