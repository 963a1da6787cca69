package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RejectsTest {
    @TempDir
    Path directory;

    private Path rejects;

    @BeforeEach
    void writeEarlierRejects() throws IOException {
        rejects = Files.writeString(directory.resolve("rejects"), "earlier");
    }

    @Test
    void rejectedRowsGoToTheFileWithTheCheckThatTheyBroke() throws IOException {
        assertThat(Outcome.of("run", rejecting("mm < 2"), "--rejects", rejects).result())
                .isEqualTo("site,mm\nnorth,1\n");
        assertThat(Files.readAllLines(rejects)).containsExactly("site,mm,failed_check", "south,2,mm < 2");
    }

    @Test
    void theyHaveTheTablesFormat() throws IOException {
        Outcome.of("run", rejecting("mm < 2"), "--rejects", rejects, "--format", "ndjson")
                .result();

        assertThat(rejects).hasContent("{\"site\":\"south\",\"mm\":2,\"failed_check\":\"mm < 2\"}");
    }

    @Test
    void aRunThatRejectsNothingReplacesEarlierRejects() throws IOException {
        assertThat(Outcome.of("run", rejecting("mm < 9"), "--rejects", rejects).result())
                .isEqualTo(Samples.TABLE);
        assertThat(rejects).hasContent("site,mm,failed_check");
    }

    @Test
    void withoutACheckThatRejectsTheFileIsEmptyAndThePublishedRunSucceeds() throws IOException {
        Path tables = directory.resolve("tables");
        Outcome run = Outcome.of(
                "run", Samples.recipe(directory, Samples.GOOD_SQL), "--rejects", rejects, "--publish-to", tables);

        assertThat(run.result()).contains("\"changed\":true");
        assertThat(run.err()).contains("WARN", "on_failure: reject");
        assertThat(rejects).isEmptyFile();
    }

    @ParameterizedTest
    @ValueSource(strings = {"readings.csv", "recipe.yaml"})
    void theyCannotLandOnAnInput(String name) throws IOException {
        Path recipe = rejecting("mm < 2");
        Path input = directory.resolve(name);
        String before = Files.readString(input);

        assertThat(Outcome.of("run", recipe, "--rejects", input).failure(1)).startsWith("TRANSFORM_SOURCE_INVALID: ");
        assertThat(input).hasContent(before);
    }

    private Path rejecting(String check) throws IOException {
        Path recipe = Samples.recipe(directory, Samples.GOOD_SQL);
        return Files.writeString(
                recipe, Files.readString(recipe) + "checks: [{assert: '" + check + "', on_failure: reject}]\n");
    }
}
