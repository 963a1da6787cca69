package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
    @TempDir
    Path directory;

    private Path recipe;

    @BeforeEach
    void writeRecipe() throws IOException {
        recipe = Samples.recipe(directory, Samples.GOOD_SQL);
    }

    @Test
    void printsTheTableAndNothingElse() {
        assertThat(Outcome.of("run", recipe)).isEqualTo(new Outcome(0, Samples.TABLE, ""));
    }

    @Test
    void printsJsonFormats() throws IOException {
        assertThat(Outcome.of("run", recipe, "--format", "ndjson").result())
                .isEqualTo("{\"site\":\"north\",\"mm\":1}\n{\"site\":\"south\",\"mm\":2}\n");
        JsonNode rows = new ObjectMapper()
                .readTree(Outcome.of("run", recipe, "--format", "JSON").result());
        assertThat(rows.findValuesAsText("site")).containsExactly("north", "south");
    }

    @Test
    void printsParquet() {
        assertThat(Outcome.of("run", recipe, "--format", "parquet").result())
                .startsWith("PAR1")
                .endsWith("PAR1");
    }

    @Test
    void writesAWorkbookThatReadsBackAsTheTable() {
        Path workbook = directory.resolve("table.xlsx");

        assertThat(Outcome.of("run", recipe, "--format", "xlsx", "--out", workbook)
                        .result())
                .isEmpty();

        assertThat(workbook).content(ISO_8859_1).startsWith("PK").contains("xl/workbook.xml");
        assertThat(Outcome.of("run", recipe, "--source", "readings=" + workbook).result())
                .isEqualTo(Samples.TABLE);
    }

    @Test
    void spreadsheetSafeDisarmsFormulasAndLeavesNumbers() throws IOException {
        Files.writeString(directory.resolve("readings.csv"), "site,mm\n=1+1,-2\n");

        assertThat(Outcome.of("run", recipe).result()).endsWith("\n=1+1,-2\n");
        assertThat(Outcome.of("run", recipe, "--spreadsheet-safe").result()).endsWith("\n'=1+1,-2\n");
    }

    @Test
    void sourceReplacesTheRecipesPath(@TempDir Path elsewhere) throws IOException {
        Path other = Files.writeString(elsewhere.resolve("a=b.csv"), "site,mm\neast,7\n");

        assertThat(Outcome.of("run", recipe, "--source", "readings=" + other).result())
                .isEqualTo("site,mm\neast,7\n");
    }

    @Test
    void sourceRootReplacesTheRecipesDirectory(@TempDir Path elsewhere) throws IOException {
        Files.writeString(elsewhere.resolve("readings.csv"), "site,mm\nwest,9\n");

        assertThat(Outcome.of("run", recipe, "--source-root", elsewhere).result())
                .isEqualTo("site,mm\nwest,9\n");
    }

    @Test
    void aMissingFileIsATypedError() {
        Path missing = directory.resolve("missing");

        assertThat(Outcome.of("run", missing).failure(1)).startsWith("RUN_RECIPE_INVALID: ");
        assertThat(Outcome.of("run", recipe, "--source", "readings=" + missing).failure(1))
                .startsWith("TRANSFORM_SOURCE_INVALID: ");
    }

    @Test
    void aTableWithinItsCeilingsIsPrinted() {
        Outcome outcome = Outcome.of(
                "run",
                recipe,
                "--max-rows=2",
                "--timeout=1m30s",
                "--memory-limit=256MiB",
                "--scratch-limit=1GB",
                "--threads=2");

        assertThat(outcome.result()).isEqualTo(Samples.TABLE);
    }

    @Test
    void maxRowsIsHeld() {
        assertThat(Outcome.of("run", recipe, "--max-rows", 1).failure(1))
                .startsWith("TRANSFORM_LIMIT_EXCEEDED: ")
                .contains("--max-rows");
    }

    @Test
    void timeoutIsHeld() throws IOException {
        Samples.recipe(directory, Samples.ENDLESS_SQL);

        assertThat(Outcome.of("run", recipe, "--timeout", "300ms").failure(1))
                .startsWith("TRANSFORM_LIMIT_EXCEEDED: ")
                .contains("--timeout");
    }

    @Test
    void memoryLimitIsHeld() throws IOException {
        Samples.recipe(directory, "select 'all' as site, len(list(range)) + list(range)[1] as mm from range(50000000)");

        assertThat(Outcome.of("run", recipe, "--memory-limit", "32MiB").failure(1))
                .startsWith("RUN_EXECUTION_FAILED: ")
                .contains("OUT_OF_MEMORY_ERROR");
    }

    @Test
    void anErrorShowsItsLineAndACaret() throws IOException {
        Samples.recipe(directory, "select site, depth as mm from readings");

        List<String> lines = Outcome.of("run", recipe).failure(1).lines().toList();

        assertThat(lines).hasSize(3);
        assertThat(lines.get(0)).startsWith("RUN_EXECUTION_FAILED: ").contains("BINDER_ERROR");
        assertThat(lines.get(1)).endsWith("select site, depth as mm from readings");
        assertThat(lines.get(2).indexOf('^')).isEqualTo(lines.get(1).indexOf("depth"));
    }

    @Test
    void jsonErrorsEndsWithTheJsonWhereverTheFlagStands() throws IOException {
        Samples.recipe(directory, "select site, depth as mm from readings");

        String err = Outcome.of("run", recipe, "--json-errors").failure(1);

        JsonNode error = new ObjectMapper().readTree(err.lines().reduce("", (earlier, line) -> line));
        assertThat(error.path("code").asText()).isEqualTo("RUN_EXECUTION_FAILED");
        assertThat(error.path("step").asText()).isEqualTo("rain");
        assertThat(Outcome.of("--json-errors", "run", recipe).failure(1)).isEqualTo(err);
    }
}
