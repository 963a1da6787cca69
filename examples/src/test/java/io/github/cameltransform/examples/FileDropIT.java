package io.github.cameltransform.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileDropIT {
    private static final String READINGS = "site,day,mm\nmill,2024-05-01,1.5\n";
    private static final String TABLE = "site,month,rain_mm\nmill,2024-05-01,1.5\n";

    @TempDir
    Path work;

    @Test
    void showsTwoTablesAndOneRefusal() throws Exception {
        try (Script script = Script.start(work, "file-drop")) {
            assertThat(script.outputOnSuccess())
                    .containsSubsequence(
                            "tables/coast.csv\n  site,month,rain_mm\n  harbour,2024-03-01,15.5\n",
                            "tables/hills.csv\n  site,month,rain_mm\n  ridge,2024-03-01,23.5\n",
                            "valley.csv.error.json\n  {\"code\":\"RUN_EXECUTION_FAILED\"",
                            "drizzle");
        }
        Path served = Path.of("target/file-drop");
        assertThat(served.resolve("inbox")).isEmptyDirectory();
        assertThat(contents(served.resolve("accepted")))
                .containsExactlyInAnyOrder(sample("coast.csv"), sample("hills.csv"));
        assertThat(contents(served.resolve("refused"))).hasSize(2).contains(sample("valley.csv"));
    }

    @Test
    void aFileIsNotReadUntilItsMarkerExists() throws Exception {
        try (Script script = watch()) {
            Path slow = Files.writeString(work.resolve("inbox/slow.csv"), READINGS + "mill,2024-05-02,1");

            // The poll that took this later file has passed over the half-written one.
            drop("later.csv", READINGS);
            eventually(() -> assertThat(script.output()).contains("later.csv became a table"));
            drop("last.csv", READINGS);
            eventually(() -> assertThat(script.output()).contains("last.csv became a table"));
            assertThat(script.output()).doesNotContain("slow.csv");

            Files.writeString(slow, "0.5\n", StandardOpenOption.APPEND);
            Files.createFile(work.resolve("inbox/slow.csv.done"));
            eventually(() -> assertThat(work.resolve("tables/slow.csv"))
                    .hasContent("site,month,rain_mm\nmill,2024-05-01,12.0\n"));
        }
    }

    @Test
    void aRefusedFileNeverReplacesAnEarlierOneOfItsName() throws Exception {
        try (Script script = watch()) {
            for (String content : List.of("first\n", "second\n")) {
                drop("same.csv", content);
                eventually(() -> assertThat(work.resolve("inbox")).isEmptyDirectory());
            }

            assertThat(contents(work.resolve("refused"))).hasSize(4).contains("first\n", "second\n");
            assertThat(script.output()).contains("same.csv was refused");
        }
    }

    @Test
    void aRetryableErrorLeavesTheFileForAnotherTry() throws Exception {
        try (Script script = watch()) {
            drop("first.csv", READINGS);
            eventually(() -> assertThat(work.resolve("inbox")).isEmptyDirectory());
            Files.move(work.resolve("scratch"), work.resolve("scratch-away"));
            Path obstacle = Files.createFile(work.resolve("scratch"));

            drop("waiting.csv", READINGS);
            eventually(() -> assertThat(script.output()).contains("TRANSFORM_STORE_UNAVAILABLE"));
            assertThat(work.resolve("inbox/waiting.csv")).hasContent(READINGS);

            Files.delete(obstacle);
            eventually(() -> assertThat(work.resolve("tables/waiting.csv")).hasContent(TABLE));
            assertThat(work.resolve("refused")).doesNotExist();
            assertThat(script.output()).doesNotContain("\tat ");
        }
    }

    // An inbox that exists already gets no samples.
    private Script watch() throws IOException {
        Files.createDirectory(work.resolve("inbox"));
        return Script.start(work, "file-drop", "--watch", ".");
    }

    private void drop(String name, String content) throws IOException {
        Files.writeString(work.resolve("inbox/" + name), content);
        Files.createFile(work.resolve("inbox/" + name + ".done"));
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Script.PATIENCE).untilAsserted(assertion);
    }

    private static String sample(String name) throws IOException {
        return Files.readString(Path.of("file-drop/samples", name));
    }

    private static List<String> contents(Path directory) throws IOException {
        List<String> contents = new ArrayList<>();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.toList()) {
                contents.add(Files.readString(file));
            }
        }
        return contents;
    }
}
