package io.github.cameltransform;

import static io.github.cameltransform.Recipes.errorOf;
import static io.github.cameltransform.Recipes.select;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever goes wrong, the last good table stays whole. */
class PublishFaultsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int ROWS = 2000;

    @TempDir
    Path directory;

    private final List<Process> children = new ArrayList<>();

    @AfterEach
    void endChildren() {
        children.forEach(Process::destroyForcibly);
    }

    /** Every row holds the edition, so that a mixed or cut table shows. */
    private static Table publish(Path tables, String edition) {
        return select("select repeat($e, 4000) as e from range(" + ROWS + ")", "e:string")
                .member("parameters", List.of(Map.of("name", "e", "type", "string")))
                .run(RunOptions.defaults()
                        .withoutVerification()
                        .withPublishTo(tables)
                        .withParameter("e", edition));
    }

    private static String wholeEdition(Path tables) throws IOException {
        String table = Files.readString(tables.resolve("table.csv"));
        String edition = table.substring(2, 3);
        assertThat(table.equals("e\n" + (edition.repeat(4000) + "\n").repeat(ROWS)))
                .as("edition %s is whole", edition)
                .isTrue();
        return edition;
    }

    static final class Publishing {
        private Publishing() {}

        /** Publishes the editions in turn, until it is killed or fails. */
        public static void main(String[] arguments) {
            for (int round = 0; ; round++) {
                publish(Path.of(arguments[0]), arguments[1 + round % 2]);
            }
        }
    }

    private Process start(Path tables, String edition, String otherEdition) throws IOException {
        Process child = Children.java(Publishing.class, directory, tables.toString(), edition, otherEdition)
                .redirectOutput(directory.resolve(edition + ".log").toFile())
                .start();
        children.add(child);
        return child;
    }

    @Test
    void twoProcessesTakeTurnsAndOneIsKilledWhileItWrites() throws Exception {
        Path tables = directory.resolve("tables");
        Path partial = tables.resolve(".table.staged");
        publish(tables, "0");
        Process first = start(tables, "a", "b");
        Process second = start(tables, "c", "d");
        Set<String> seen = new HashSet<>();
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10)).until(() -> {
            assertThat(children).allMatch(Process::isAlive);
            seen.add(wholeEdition(tables));
            return !Collections.disjoint(seen, Set.of("a", "b")) && !Collections.disjoint(seen, Set.of("c", "d"));
        });
        first.destroyForcibly().waitFor();
        publish(tables, "1");

        // Frozen first, so that the kill is known to fall within the write.
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(1)).until(() -> {
            if (!Files.exists(partial)) {
                return false;
            }
            signal("STOP", second);
            boolean caught = Files.exists(partial);
            signal(caught ? "KILL" : "CONT", second);
            return caught;
        });
        second.waitFor();

        assertThat(wholeEdition(tables)).isIn("1", "c", "d");
        Table next = publish(tables, "2");
        assertThat(wholeEdition(tables)).isEqualTo("2");
        assertThat(tables.resolve("table.run.json")).content().contains(next.sha256());
        assertThat(tables.toFile().list()).containsExactlyInAnyOrder("table.csv", "table.run.json", ".table.lock");
    }

    private static void signal(String name, Process process) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    @Test
    void aKillBetweenTheTableAndItsRecordIsMended() throws IOException {
        publish(directory, "a");
        String recordOfA = Files.readString(directory.resolve("table.run.json"));
        publish(directory, "b");
        Files.writeString(directory.resolve("table.run.json"), recordOfA);

        assertThat(publish(directory, "a").runRecord().changed()).isTrue();
        assertThat(wholeEdition(directory)).isEqualTo("a");
    }

    @Test
    void aFullDiskIsRetryable() throws IOException {
        try (FileSystem disk = Jimfs.newFileSystem(
                Configuration.unix().toBuilder().setMaxSize(12 << 20).build())) {
            Path tables = disk.getPath("/tables");
            publish(tables, "a");

            assertUnavailable(errorOf(() -> publish(tables, "b")));
            assertThat(wholeEdition(tables)).isEqualTo("a");
            assertThat(tables).isDirectoryNotContaining("glob:**.{staged,commit}");
        }
    }

    @Test
    void anUnwritableDirectoryIsRetryable() throws IOException {
        Path inTheWay = Files.writeString(directory.resolve("file"), "");
        assertUnavailable(errorOf(() -> publish(inTheWay, "a")));
        assertUnavailable(errorOf(() -> publish(inTheWay.resolve("tables"), "a")));

        publish(directory, "a");
        Files.delete(directory.resolve("table.run.json"));
        Files.createDirectory(directory.resolve("table.run.json"));
        assertUnavailable(errorOf(() -> publish(directory, "b")));
        assertThat(wholeEdition(directory)).isEqualTo("a");
    }

    @Test
    void aSourceThatChangesDuringTheRunIsNotPublished() throws IOException {
        Path file = Files.writeString(directory.resolve("a.csv"), "k\nold\n");
        Recipes recipe =
                select("from a union all from b", "k:string").source("a").source("b");
        RunOptions options = RunOptions.defaults().withPublishTo(directory).withSource("a", SourceData.file(file));
        recipe.run(options.withSource("b", SourceData.text("k\n")));

        TransformError error = recipe.refusal(options.withSource("b", SourceData.stream(() -> {
            Files.writeString(file, "k\nhalf writ");
            return new ByteArrayInputStream("k\n".getBytes(UTF_8));
        })));

        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        assertThat(error.retryable()).isTrue();
        assertThat(directory.resolve("table.csv")).hasContent("k\nold\n");
    }

    @Test
    void aSlowRunHoldsTheLockSoThatItCannotReplaceANewerOne() throws Exception {
        Recipes recipe = select("from t", "k:string").source("t");
        RunOptions options = RunOptions.defaults().withPublishTo(directory);
        CompletableFuture<Void> reading = new CompletableFuture<>();
        CompletableFuture<InputStream> oldData = new CompletableFuture<>();
        CompletableFuture<Table> slow =
                CompletableFuture.supplyAsync(() -> recipe.run(options.withData(SourceData.stream(() -> {
                    reading.complete(null);
                    return oldData.join();
                }))));
        RunOptions newer = options.withData(SourceData.text("k\nnew\n"));
        try {
            reading.get(1, TimeUnit.MINUTES);
            assertUnavailable(recipe.refusal(newer.withLimits(Limits.defaults().withTimeout(Duration.ofMillis(500)))));
        } finally {
            oldData.complete(new ByteArrayInputStream("k\nold\n".getBytes(UTF_8)));
        }
        recipe.run(newer);

        assertThat(Recipes.text(slow.get(1, TimeUnit.MINUTES))).isEqualTo("k\nold\n");
        assertThat(directory.resolve("table.csv")).hasContent("k\nnew\n");
    }

    private static void assertUnavailable(TransformError error) {
        assertThat(error.code()).as(error.detail()).isEqualTo(ErrorCode.TRANSFORM_STORE_UNAVAILABLE);
        assertThat(error.failedStage()).isEqualTo(Stage.PUBLISH);
        assertThat(error.retryable()).isTrue();
    }

    @Test
    void aRunThatWaitsForTheLockHoldsNoTurnAndReadsTheClockAfterwards() throws Exception {
        Recipe stamped = select("select now() as t", "t:timestamp")
                .member("clock", "pinned")
                .recipe();
        try (TransformEngine engine =
                        TransformEngine.builder().maxConcurrentRuns(1).build();
                FileChannel holder = FileChannel.open(
                        directory.resolve(".table.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            FileLock held = holder.lock();
            CompletableFuture<Table> waiter = CompletableFuture.supplyAsync(
                    () -> engine.run(stamped, RunOptions.defaults().withPublishTo(directory)));
            await().atMost(PATIENCE).until(() -> engine.waitingRuns() == 1);

            assertThat(engine.run(stamped, RunOptions.defaults())).hasSize(1);
            OffsetDateTime released = OffsetDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MICROS);
            held.release();

            assertThat((OffsetDateTime)
                            Recipes.rows(waiter.get(1, TimeUnit.MINUTES)).get(0).get(0))
                    .isAfterOrEqualTo(released);
        }
    }
}
