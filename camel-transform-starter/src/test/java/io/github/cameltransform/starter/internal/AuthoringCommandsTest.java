package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuthoringCommandsTest {
    @TempDir
    Path directory;

    @Test
    void fromAFileToATestedRecipe() throws IOException {
        Path file = Files.writeString(directory.resolve("t.csv"), "n\n1\n");
        String draft = Outcome.of("init", file, "--source-root", directory).result();
        Path recipe = Files.writeString(directory.resolve("r.yaml"), draft);

        assertThat(Outcome.of("test", recipe).failure(1)).contains("has no tests");
        assertThat(Outcome.of("lineage", recipe).result()).startsWith("flowchart");
        assertThat(Outcome.of("lineage", recipe, "--format", "json").result())
                .isEqualTo("{\"columns\":{\"n\":[\"t_raw.n\"]}}\n");

        Files.writeString(recipe, draft + "tests: [{name: it, given: {t_raw: [{n: 2}]}, expect: [{n: 3}]}]");
        Outcome failed = Outcome.of("test", recipe);
        assertThat(failed.exit()).isOne();
        assertThat(failed.out()).endsWith("0 passed, 1 failed\n");
        assertThat(Outcome.of("test", recipe, "--model", "m").failure(2)).contains("is for a project");
    }

    @Test
    void aDirectoryIsAProject() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("transform")).resolve("m.sql"), "select 1 as n");
        Files.writeString(
                Files.createDirectory(directory.resolve("tests")).resolve("m.yml"),
                "tests: [{name: it, model: m, expect: [{n: 1}]}]");

        assertThat(Outcome.of("test", directory).result()).isEqualTo("ok    public.m: it\n1 passed, 0 failed\n");
        assertThat(Outcome.of("lineage", directory, "--format", "json").result())
                .contains("\"public.m.n\":[]");
    }

    @Test
    void aRefusalSaysHowToStateAnOption() throws IOException {
        Path file = Files.write(directory.resolve("t.csv"), new byte[] {'a', (byte) 0xE4, '\n'});

        assertThat(Outcome.of("init", file).failure(1)).contains("csv.encoding", "--set");
        assertThat(Outcome.of("init", directory.resolve("none.csv")).failure(1)).doesNotContain("--set");
        assertThat(Outcome.of("init", directory).failure(1)).contains("no regular file");
    }
}
