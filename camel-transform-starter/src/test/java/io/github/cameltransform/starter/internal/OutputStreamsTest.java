package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Outputs that are descriptors or pipes, which can be written to but not replaced. */
@EnabledOnOs(OS.LINUX)
class OutputStreamsTest {
    @TempDir
    Path directory;

    private Path recipe;

    @BeforeEach
    void writeRecipe() throws IOException {
        recipe = Samples.recipe(directory, Samples.GOOD_SQL);
    }

    @Test
    void redirectedStreamsKeepWhatComesBeforeAndAfter() throws Exception {
        shell("""
                { echo earlier; echo earlier >&2; ct run recipe.yaml --out /dev/stdout --record /dev/stderr
                  echo later; echo later >&2; } >out.log 2>err.log""").result();

        assertThat(directory.resolve("out.log")).hasContent("earlier\n" + Samples.TABLE + "later\n");
        assertThat(directory.resolve("err.log"))
                .content()
                .startsWith("earlier\n{")
                .endsWith("}\nlater\n");
    }

    @Test
    void anyDescriptorIsAppendedToEvenThroughLinks() throws Exception {
        shell("""
                echo earlier >log; ln -s /dev/fd fds; ln -s fds/7 link
                { ct run recipe.yaml --out link --record /proc/$$/fd/7; echo later >&7; } 7>>log""").result();

        assertThat(directory.resolve("log"))
                .content()
                .startsWith("earlier\n" + Samples.TABLE + "{")
                .endsWith("}\nlater\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/dev/fd/7 7<readable", "/dev/stdin <readable", "/dev/fd/999"})
    void aDescriptorMustBeOpenForWriting(String out) throws Exception {
        Path readable = Files.writeString(directory.resolve("readable"), "earlier");

        assertThat(shell("ct run recipe.yaml --out " + out).failure(1)).contains("not open for writing");
        assertThat(readable).hasContent("earlier");
    }

    @Test
    void aNamedPipeMayBeLeftEarlyAndTheFilesAreStillWritten() throws Exception {
        Samples.recipe(directory, "select 'all' as site, range as mm from range(100000)");

        assertThat(
                        shell(
                                "mkfifo pipe; timeout 100 head -n 1 pipe & ct run recipe.yaml --out pipe --record run.json; wait"))
                .isEqualTo(new Outcome(0, "site,mm\n", ""));
        assertThat(directory.resolve("run.json")).isNotEmptyFile();
    }

    @Test
    void aClosedPipeEndsACommandQuietly() throws IOException {
        Path data = directory.resolve("readings.csv");
        Path record = directory.resolve("run.json");
        Outcome quiet = new Outcome(0, "", "");

        assertThat(intoAClosedPipe("run", recipe, "--record", record)).isEqualTo(quiet);
        assertThat(intoAClosedPipe("replay", record, "--source-root", directory))
                .isEqualTo(quiet);
        assertThat(intoAClosedPipe("query", "from dual", data)).isEqualTo(quiet);
        assertThat(intoAClosedPipe("init", data, "--source-root", directory)).isEqualTo(quiet);
        assertThat(intoAClosedPipe("lineage", recipe)).isEqualTo(quiet);
        assertThat(intoAClosedPipe("completion")).isEqualTo(quiet);
    }

    @Test
    void aClosedPipeHidesNoFailure() throws IOException {
        Outcome check = intoAClosedPipe("check", Samples.recipe(directory, "select missing from readings"));

        assertThat(check.failure(1)).startsWith("RUN_EXECUTION_FAILED: ");
    }

    private static Outcome intoAClosedPipe(Object... arguments) throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        try (Pipe.SinkChannel sink = pipe.sink()) {
            int exit = new Main(Channels.newOutputStream(sink), err, Terminals.NONE)
                    .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
            return new Outcome(exit, "", err.toString(UTF_8));
        }
    }

    /** In the script, ct is the command line. */
    private Outcome shell(String script) throws IOException, InterruptedException {
        String command = "ct() { \"$JAVA\" $JAVA_OPTS " + Main.class.getName() + " \"$@\"; }\n";
        return Child.run(
                directory,
                Map.of(
                        "JAVA",
                        System.getProperty("java.home") + "/bin/java",
                        "CLASSPATH",
                        System.getProperty("java.class.path")),
                "bash",
                "-ec",
                command + script);
    }
}
