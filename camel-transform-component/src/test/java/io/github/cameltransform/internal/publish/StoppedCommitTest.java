package io.github.cameltransform.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.Recipes;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.RunResult;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies the directory before each file operation of a commit, as a kill there would leave it, and carries on from each copy. */
class StoppedCommitTest {
    private static final String TABLES = """
            sources: [{name: t}]
            transform: {engine: duckdb_sql, steps: [{step_id: s, sql: "select k, v::bigint as v from t"}]}
            tables:
              - {name: latest, mode: upsert, changes: true, keep_changes: 1, grain: [k], columns: &columns [{name: k, type: string}, {name: v, type: integer}]}
              - {name: parts, partition_by: [k], columns: *columns}
            """;
    private static final String LOG = """
              - {name: log, mode: append, partition_by: [k], columns: *columns}
            """;

    @TempDir
    Path root;

    private static RunResult send(String recipe, Path directory, String id, String rows) {
        return Recipes.ENGINE.runAll(
                Recipe.of(recipe),
                RunOptions.defaults()
                        .withoutVerification()
                        .withPublishTo(directory)
                        .withBatchId(id)
                        .withData(SourceData.text("k,v\n" + rows)));
    }

    private List<Path> stoppedCopies() {
        Path directory = root.resolve("tables");
        send(TABLES + LOG, directory, "mon", "a,1\nb,1\n");
        List<Path> copies = new ArrayList<>();
        Commit.beforeOperation = () -> copies.add(copy(directory, root.resolve("copy-" + copies.size())));
        try {
            send(TABLES + LOG, directory, "tue", "b,2\nc,2\n");
        } finally {
            Commit.beforeOperation = () -> {};
        }
        assertThat(copies).hasSizeGreaterThan(30);
        return copies;
    }

    @Test
    void aBatchThatComesAgainTakesEffectOnceInEveryTable() throws IOException {
        List<Path> copies = stoppedCopies();
        Map<String, String> expected = visible(root.resolve("tables"));
        assertThat(expected)
                .containsEntry("log/k=b/part.csv", "k,v\nb,1\nb,2\n")
                .doesNotContainKey("parts/k=a/part.csv");
        List<Boolean> derived = new ArrayList<>();
        for (Path copy : copies) {
            Table latest = send(TABLES + LOG, copy, "tue", "b,2\nc,2\n").table("latest");
            derived.add(latest.batch().isPresent());
            assertThat(Recipes.text(latest.changes().orElseThrow())).isEqualTo("k,v,_op\nb,2,update\nc,2,insert\n");
            assertThat(visible(copy)).as(copy.toString()).isEqualTo(expected);
            assertThat(copy).isDirectoryNotContaining("glob:**.{commit,staged}");
        }
        assertThat(derived).startsWith(true).endsWith(false).isSortedAccordingTo(Comparator.reverseOrder());
    }

    @Test
    void aRunOnOneOfItsTablesFinishesItForAll() throws IOException {
        Path decided = stoppedCopies().stream()
                .filter(copy -> Files.exists(copy.resolve(".latest.commit")))
                .findFirst()
                .orElseThrow();
        assertThat(decided.resolve("latest.csv")).hasContent("k,v\na,1\nb,1\n");
        String onlyLog = TABLES.substring(0, TABLES.indexOf("  - {name: latest"))
                + LOG.replace("*columns", "[{name: k, type: string}, {name: v, type: integer}]");

        assertThat(Recipes.text(send(onlyLog, decided, "wed", "c,3\n").table("log")))
                .isEqualTo("k,v\na,1\nb,1\nb,2\nc,2\nc,3\n");
        assertThat(decided.resolve("latest.csv")).hasContent("k,v\na,1\nb,2\nc,2\n");
    }

    private static Map<String, String> visible(Path directory) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(directory)) {
            for (Path file :
                    all.filter(path -> path.toString().endsWith(".csv")).toList()) {
                files.put(directory.relativize(file).toString(), Files.readString(file));
            }
        }
        return files;
    }

    private static Path copy(Path from, Path to) {
        try (Stream<Path> all = Files.walk(from)) {
            // Opening a lock file would drop the lock.
            for (Path path :
                    all.filter(path -> !path.toString().endsWith(".lock")).toList()) {
                Files.copy(path, to.resolve(from.relativize(path).toString()));
            }
            return to;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
