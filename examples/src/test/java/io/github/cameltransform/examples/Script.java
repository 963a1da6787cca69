package io.github.cameltransform.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** An example's run script as a process, which closing stops. */
record Script(Process process, Path log) implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Starts it from a directory that is not its own. */
    static Script start(Path directory, String example, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Path.of(example, "run").toAbsolutePath().toString());
        Path log = directory.resolve("output.log");
        ProcessBuilder script = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        script.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        return new Script(script.start(), log);
    }

    /** Stdout and stderr so far. */
    String output() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    String outputOnSuccess() throws IOException, InterruptedException {
        assertThat(outputWithWarnings()).doesNotContain("WARN");
        return output();
    }

    /** Like {@link #outputOnSuccess}, for a script that is meant to warn. */
    String outputWithWarnings() throws IOException, InterruptedException {
        assertThat(outputWithLog()).doesNotContain("\tat ", "Exception", "INFO");
        return output();
    }

    /** Like {@link #outputOnSuccess}, whatever was logged on the way. */
    String outputWithLog() throws IOException, InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("it ends by itself")
                .isTrue();
        assertThat(process.exitValue()).as(output()).isZero();
        return output();
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroy);
        process.destroy();
        process.onExit().join();
    }
}
