package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only a process of its own can show: signals, pipes and the host's settings. */
class ProcessIT {
    @TempDir
    Path directory;

    @TempDir
    Path scratch;

    @Test
    void sigtermLeavesNoScratchFiles() throws Exception {
        try (Child child = startEndlessRun()) {
            child.process().destroy();

            assertThat(child.outcome().failure(143)).doesNotContain("WARN");
        }
        assertThat(scratch).isEmptyDirectory();
        assertThat(directory.resolve("out.csv")).doesNotExist();
    }

    @Test
    void scratchFilesStayWhileTheirOwnerLivesAndGoAtTheNextStartAfterItIsKilled(@TempDir Path other) throws Exception {
        Path recipe = Samples.recipe(other, Samples.GOOD_SQL);
        try (Child child = startEndlessRun()) {
            Outcome.of("run", recipe, "--scratch-directory", scratch).result();
            assertThat(child.process().isAlive()).isTrue();
        }
        assertThat(scratch).isNotEmptyDirectory();
        assertThat(directory).as("DuckDB's unpacked library").isDirectoryNotContaining("glob:**.so");

        Outcome.of("run", recipe, "--scratch-directory", scratch).result();

        assertThat(scratch).isEmptyDirectory();
    }

    @Test
    void aSourceMayBeAPipe() throws Exception {
        Samples.recipe(directory, Samples.GOOD_SQL);
        try (Child child = Child.start(
                directory, Map.of(), Child.LAUNCHER, "run", "recipe.yaml", "--source", "readings=/dev/stdin")) {
            try (OutputStream stdin = child.process().getOutputStream()) {
                stdin.write("site,mm\neast,7\n".getBytes(UTF_8));
            }

            assertThat(child.outcome().result()).isEqualTo("site,mm\neast,7\n");
        }
    }

    @ParameterizedTest
    @CsvSource({"Pacific/Chatham, tr, TR", "America/St_Johns, ar, EG"})
    void theHostsZoneAndLocaleDoNotChangeTheBytes(String zone, String language, String country) throws Exception {
        Files.writeString(directory.resolve("recipe.yaml"), """
                sources: []
                transform:
                  engine: duckdb_sql
                  steps:
                    - step_id: ITEMS
                      sql: |
                        select upper('izmir é') as TITLE, 1234.5 as mm, timestamptz '2024-03-01 23:30:00' as seen,
                               cast(timestamptz '2024-03-01 23:30:00+00' as date) as day from range(1)
                table:
                  columns:
                    - {name: title, type: string}
                    - {name: mm, type: decimal}
                    - {name: seen, type: timestamp}
                    - {name: day, type: date}
                """);
        Map<String, String> host = Map.of(
                "TZ",
                zone,
                "LC_ALL",
                "C",
                "JAVA_OPTS",
                "-Dfile.encoding=ISO-8859-1 -Duser.language=" + language + " -Duser.country=" + country);

        assertThat(Child.run(directory, host, Child.LAUNCHER, "run", "recipe.yaml")
                        .result())
                .isEqualTo("title,mm,seen,day\nIZMIR É,1234.5,2024-03-01T23:30:00Z,2024-03-01\n");
    }

    private Child startEndlessRun() throws IOException {
        Samples.recipe(directory, Samples.ENDLESS_SQL);
        Child child = Child.start(
                directory,
                Map.of(),
                Child.LAUNCHER,
                "run",
                "recipe.yaml",
                "--out",
                "out.csv",
                "--scratch-directory",
                scratch,
                "--timeout",
                "2m");
        // The run's directory and its lock file.
        await().atMost(Child.PATIENCE).until(() -> Samples.namesIn(scratch).size() >= 2);
        return child;
    }
}
