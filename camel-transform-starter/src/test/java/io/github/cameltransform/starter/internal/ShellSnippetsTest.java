package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.starter.manual.From;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's shell snippets. Bash runs each, and the commands that it would start are then run in this process. */
class ShellSnippetsTest {
    private static final String NOTES_ITS_ARGUMENTS =
            "#!/bin/sh\nprintf '%s\\0' \"$@\" >>calls; printf '\\1' >>calls; echo \"output of $*\"\n";

    @TempDir
    Path here;

    @Test
    void aProjectsSettingsAndContract(
            @From(page = "docs/models.md", holding = "country,amount") String seed,
            @From(page = "docs/models.md", holding = "@config") String model,
            @From(page = "docs/models.md", holding = "contracts:") String contract,
            @From(page = "docs/models.md", holding = "environments:") String settings)
            throws Exception {
        write("seeds/orders.csv", seed);
        write("transform/marts/revenue.sql", model);
        write("contracts/revenue.yml", contract);
        write("project.yml", settings);
        write("drop/orders.csv", "id\n7\n");
        assertThat(
                        lastOutputOf(
                                "camel-transform models; camel-transform exec --database warehouse.duckdb 'from landing.orders'"))
                .isEqualTo("id\n7\n");
    }

    @Test
    void aSavedRecording(@From(page = "docs/recording.md", holding = "--source events") String command)
            throws Exception {
        Files.copy(Path.of("../examples/recording/gauges.yaml"), here.resolve("gauges.yaml"));
        write("recording.ndjson", """
                {"epoch": "e", "event_id": "1", "event_time": null, "message": {"gauge": "mill", "mm": 1.5}, \
                "message_class": null, "message_type": "reading", "received_at": null, "sequence": "0"}
                """);

        assertThat(lastOutputOf(command)).isEqualTo("gauge,readings,latest_mm\nmill,1,1.5\n");
    }

    @Test
    void statedOptions(@From(page = "docs/init.md", holding = "--set") String commands) throws Exception {
        Files.writeString(here.resolve("districts.csv"), "name\nTromsø\n", Charset.forName("windows-1252"));
        Path sheet = write("sheet.yaml", """
                transformation: [{name: all, sql: "select 'row ' || range as a from range(10, 30)"}]
                table: {name: other, columns: [{name: a, type: string}]}
                """);
        Outcome.of("run", sheet, "--format", "xlsx", "--out", here.resolve("deaths.xlsx"))
                .result();

        assertThat(lastOutputOf(commands)).contains("A5:F15", "row 13");
    }

    @Test
    void aPictureOfLineage(
            @From(page = "docs/lineage.md", holding = "step_id") String recipe,
            @From(page = "docs/lineage.md", holding = "flowchart") String picture)
            throws Exception {
        assertThat(Outcome.of("lineage", write("orders.yaml", recipe)).result()).isEqualTo(picture);
    }

    @Test
    void lineageOfOneModel(@From(page = "docs/lineage.md", holding = "--model") String commands) throws Exception {
        copyExample("layers/project", "project");
        copyExample("layers/samples", "project/drop");
        Files.move(here.resolve("project/drop/1-monday.csv"), here.resolve("project/drop/sales.csv"));

        lastOutputOf(commands);
        assertThat(here.resolve("revenue.mmd"))
                .content()
                .startsWith("flowchart")
                .contains("gold.revenue");
    }

    private String lastOutputOf(String script) throws IOException, InterruptedException {
        write("calls", "");
        assertThat(write("camel-transform", NOTES_ITS_ARGUMENTS).toFile().setExecutable(true))
                .isTrue();
        Child.run(here, Map.of("PATH", here + ":" + System.getenv("PATH")), "bash", "-ec", script)
                .result();
        String output = "";
        for (String call : Files.readString(here.resolve("calls")).split("\0\1", 0)) {
            // This process cannot change its working directory.
            String command = call.split("\0", 2)[0];
            String located = call
                    + switch (command) {
                        case "models" -> "\0--project\0.";
                        case "init" -> "\0--source-root\0.";
                        default -> "";
                    };
            output = Outcome.of(Stream.of(located.split("\0", -1))
                            .map(this::fromHere)
                            .toArray())
                    .result();
            redirect(call, output);
        }
        return output;
    }

    /** Puts the output in the files where the script has sent the stand-in's. */
    private void redirect(String call, String output) throws IOException {
        byte[] standIn = ("output of " + call.replace('\0', ' ') + "\n").getBytes(UTF_8);
        for (String name : Samples.namesIn(here)) {
            Path file = here.resolve(name);
            if (Files.isRegularFile(file) && Arrays.equals(Files.readAllBytes(file), standIn)) {
                write(name, output);
            }
        }
    }

    private void copyExample(String directory, String target) throws IOException {
        Path example = Path.of("../examples", directory);
        try (Stream<Path> files = Files.walk(example)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                write(target + "/" + example.relativize(file), Files.readString(file));
            }
        }
    }

    /** Makes an argument absolute if it names a file, alone or after {@code NAME=}. */
    private String fromHere(String argument) {
        String path = argument.substring(argument.indexOf('=') + 1);
        boolean isFile = path.matches("[\\w./-]+") && (path.endsWith(".duckdb") || Files.exists(here.resolve(path)));
        return isFile ? argument.substring(0, argument.length() - path.length()) + here.resolve(path) : argument;
    }

    private Path write(String file, String text) throws IOException {
        Files.createDirectories(here.resolve(file).getParent());
        return Files.writeString(here.resolve(file), text);
    }
}
