package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefreshCommandsTest {
    @TempDir
    Path directory;

    @Test
    void publishingSaysWhetherTheTableChanged() throws IOException {
        Path tables = directory.resolve("tables");
        Object[] command = {"run", Samples.recipe(directory, Samples.GOOD_SQL), "--publish-to", tables};

        assertThat(Outcome.of(command).result()).contains("\"row_count\":2", "\"changed\":true");
        assertThat(Outcome.of(command).result()).contains("\"row_count\":2", "\"changed\":false");
        assertThat(tables.resolve("table.csv")).hasContent(Samples.TABLE);
    }

    @Test
    void aRecordKeepsItsParametersAndReplaysUntilASourceChanges() throws IOException {
        Path recipe = Samples.recipe(directory, "select site || $tail as site, 1 as mm from readings");
        Files.writeString(recipe, "parameters: [{name: tail, type: string}]\n", StandardOpenOption.APPEND);
        Path record = directory.resolve("record.json");
        assertThat(Outcome.of("run", recipe, "--param", "tail==x", "--record", record)
                        .result())
                .contains("north=x,1");

        assertThat(Outcome.of("replay", record, "--source-root", directory).result())
                .contains("\"matches\":true");
        Path other = Files.writeString(directory.resolve("other.csv"), "site\n");
        assertThat(Outcome.of("replay", record, "--source", "readings=" + other).failure(1))
                .startsWith("TRANSFORM_REPLAY_MISMATCH: source readings differs");
    }

    @Test
    void aMissingRecordIsATypedError() {
        assertThat(Outcome.of("replay", directory.resolve("none.json")).failure(1))
                .startsWith("RUN_RECIPE_INVALID: ");
    }

    @Test
    void doubtfulFlagsAreRefused() throws IOException {
        Path recipe = Samples.recipe(directory, Samples.GOOD_SQL);

        assertThat(Outcome.of("run", recipe, "--param", "a=1", "--param", "a=2").failure(2))
                .contains("once");
        assertThat(Outcome.of("run", recipe, "--publish-to", "").failure(2)).contains("empty");
        assertThat(Outcome.of("run", recipe, "--publish-to", directory, "--record", directory.resolve("table.csv"))
                        .failure(1))
                .contains("published");
        assertThat(directory.resolve("table.csv")).doesNotExist();
    }
}
