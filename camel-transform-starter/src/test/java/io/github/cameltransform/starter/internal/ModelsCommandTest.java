package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelsCommandTest {
    @TempDir
    Path project;

    @Test
    void aFailedBuildPrintsItsReportAndThenItsError() throws IOException {
        Path models = Files.createDirectory(project.resolve("transform"));
        Files.writeString(models.resolve("good.sql"), "@config materialized=table\nselect 1 as n");
        Files.writeString(models.resolve("bad.sql"), "select nope from public.good");

        Outcome build = Outcome.of("models", "--project", project);

        assertThat(build.exit()).isOne();
        assertThat(build.out()).startsWith("built    public.good (1 row)\nfailed   public.bad: ");
        assertThat(build.err()).startsWith("RUN_EXECUTION_FAILED: transform/bad.sql:1: ");
        assertThat(Outcome.of("check", project).out()).contains("transform/bad.sql:1");
        assertThat(Outcome.of("models", "good", "--project", project, "--json").result())
                .contains("{\"name\":\"public.good\",\"status\":\"skipped\",\"rows\":1}");
        assertThat(Outcome.of(
                                "exec",
                                "--database",
                                project.resolve("warehouse.duckdb"),
                                "-- a comment is no flag\nfrom public.good")
                        .result())
                .isEqualTo("n\n1\n");
    }
}
