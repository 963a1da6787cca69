package io.github.cameltransform.examples;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaWorkersIT {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Its source says how long it runs. */
    private static final String COUNTING_RECIPE = """
            sources: [{name: bound, path: bound.csv}]
            transform:
              engine: duckdb_sql
              steps:
                - step_id: counted
                  sql: select count(*) as n from bound, range(bound.n::bigint)
            table:
              name: counted
              columns: [{name: n, type: integer}]
            """;

    private static final String LAST_GOOD_TABLE = "n\n1\n";
    private static final Map<String, String> TABLES = Map.of(
            "by_month", "month,rain_mm\n2024-02-01,13.5\n2024-03-01,39.0\n",
            "by_site", "site,rain_mm\nharbour,19.5\nridge,33.0\n",
            "counted", "n\n3\n");

    @TempDir
    Path work;

    // One story, since a broker and two workers are slow to start.
    @Test
    void everyTableIsRightAfterAnUnwritableDirectoryAndAWorkerKilledInMidRun() throws Exception {
        prepareRecipes();
        setBound(Long.MAX_VALUE / 2);
        Path store = Files.createDirectory(work.resolve("store"));
        Files.writeString(store.resolve("counted.csv"), LAST_GOOD_TABLE);
        Files.createFile(work.resolve("tables"));

        try (Script script = Script.start(work, "kafka-workers", ".")) {
            await().atMost(Script.PATIENCE)
                    .untilAsserted(() -> assertThat(script.output())
                            .containsPattern("will retry \\w+: TRANSFORM_STORE_UNAVAILABLE"));
            // In one step, or a worker could make a directory of its own in between.
            Files.move(Files.createSymbolicLink(work.resolve("link"), store), work.resolve("tables"), ATOMIC_MOVE);

            // The lock is held for the whole of a run, and this run cannot end.
            await().atMost(Script.PATIENCE).until(() -> isLocked(store.resolve(".counted.lock")));
            List<ProcessHandle> workers = script.process().children().toList();
            assertThat(workers).hasSize(2);
            int busy = workers.get(0).pid() == lastToStart("counted", script) ? 0 : 1;
            ProcessHandle victim = workers.get(busy);
            ProcessHandle survivor = workers.get(1 - busy);

            // The survivor is held, so that it cannot take over before the run has been given an end.
            signal("STOP", survivor);
            try {
                signal("KILL", victim);
                await().atMost(Script.PATIENCE).until(() -> !victim.isAlive());
                assertThat(store.resolve("counted.csv")).hasContent(LAST_GOOD_TABLE);
                setBound(3);
            } finally {
                signal("CONT", survivor);
            }

            List<JsonNode> results = results(script.outputWithLog());
            assertThat(results).hasSize(9);
            JsonNode takenOver = about("counted", results).get(0);
            assertThat(takenOver.path("worker").asText()).isEqualTo("worker-" + survivor.pid());
            assertThat(takenOver.path("changed").asBoolean()).isTrue();
            assertEachTableIsPublishedAndReported(store, results);
            assertThat(about("dry_days", results))
                    .extracting(result -> result.path("code").asText())
                    .containsExactly("TRANSFORM_CHECK_FAILED", "TRANSFORM_CHECK_FAILED");
            assertThat(results.get(8).path("code").asText()).isEqualTo("RUN_RECIPE_INVALID");
            assertThat(survivor.isAlive()).isFalse();
        }
    }

    private static void assertEachTableIsPublishedAndReported(Path store, List<JsonNode> results) throws Exception {
        List<String> expectedFiles = new ArrayList<>();
        for (String table : TABLES.keySet()) {
            Path file = store.resolve(table + ".csv");
            assertThat(Files.readString(file)).isEqualTo(TABLES.get(table));
            String sha256 = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file)));
            assertThat(store.resolve(table + ".run.json")).content().contains(sha256);
            List<JsonNode> reports = about(table, results);
            assertThat(reports)
                    .extracting(result -> result.path("sha256").asText())
                    .containsExactly(sha256, sha256);
            assertThat(reports.get(1).path("changed").asText()).isEqualTo("false");
            expectedFiles.addAll(List.of(table + ".csv", table + ".run.json"));
        }
        try (Stream<Path> files = Files.list(store)) {
            assertThat(files.map(file -> file.getFileName().toString()).filter(name -> !name.endsWith(".lock")))
                    .containsExactlyInAnyOrderElementsOf(expectedFiles);
        }
    }

    private void prepareRecipes() throws IOException {
        Path recipes = Files.createDirectory(work.resolve("recipes"));
        try (Stream<Path> samples = Files.list(Path.of("kafka-workers/recipes"))) {
            for (Path sample : samples.toList()) {
                Files.copy(sample, recipes.resolve(sample.getFileName()));
            }
        }
        Files.writeString(recipes.resolve("counted.yaml"), COUNTING_RECIPE);
    }

    private void setBound(long bound) throws IOException {
        Files.writeString(work.resolve("recipes/bound.csv"), "n\n" + bound + "\n");
    }

    private static boolean isLocked(Path lockFile) throws IOException {
        if (!Files.exists(lockFile)) {
            return false;
        }
        try (FileChannel channel = FileChannel.open(lockFile, StandardOpenOption.WRITE)) {
            return channel.tryLock() == null;
        }
    }

    private static long lastToStart(String table, Script script) throws IOException {
        return Pattern.compile("worker-(\\d+) starts " + table)
                .matcher(script.output())
                .results()
                .map(match -> Long.parseLong(match.group(1)))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    private static void signal(String name, ProcessHandle process) throws Exception {
        assertThat(new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    private static List<JsonNode> results(String output) throws IOException {
        List<JsonNode> results = new ArrayList<>();
        for (String line : output.lines().filter(text -> text.startsWith("{")).toList()) {
            results.add(JSON.readTree(line));
        }
        return results;
    }

    private static List<JsonNode> about(String table, List<JsonNode> results) {
        return results.stream()
                .filter(result -> result.path("table").asText().equals(table))
                .toList();
    }
}
