package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputFilesTest {
    @TempDir
    Path directory;

    private Path recipe;
    private Path out;

    @BeforeEach
    void writeRecipeAndAnEarlierTable() throws IOException {
        recipe = Samples.recipe(directory, Samples.GOOD_SQL);
        out = Files.writeString(directory.resolve("out.csv"), "earlier");
    }

    @Test
    void outAndRecordAreWrittenInPlaceOfStdout() throws IOException {
        Path record = directory.resolve("run.json");

        assertThat(Outcome.of("run", recipe, "--out", out, "--record", record).result())
                .isEmpty();

        assertThat(out).hasContent(Samples.TABLE);
        JsonNode json = new ObjectMapper().readTree(record.toFile());
        assertThat(json.path("verified").asBoolean()).isTrue();
        assertThat(out).hasDigest("SHA-256", json.at("/table/sha256").asText());
    }

    @Test
    void noVerifyIsRecorded() throws IOException {
        Path record = directory.resolve("run.json");

        assertThat(Outcome.of("run", recipe, "--no-verify", "--record", record).result())
                .isEqualTo(Samples.TABLE);

        assertThat(new ObjectMapper().readTree(record.toFile()).path("verified").asBoolean(true))
                .isFalse();
    }

    @Test
    void aReplacedFileKeepsItsPermissions() throws IOException {
        Files.setPosixFilePermissions(out, PosixFilePermissions.fromString("rw-------"));

        Outcome.of("run", recipe, "--out", out).result();

        assertThat(out).hasContent(Samples.TABLE);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(out)))
                .isEqualTo("rw-------");
    }

    @Test
    void aFailedRunChangesNothing() throws IOException {
        Samples.recipe(directory, "select site, cast(site as integer) as mm from readings");

        assertThat(Outcome.of("run", recipe, "--out", out, "--record", directory.resolve("run.json"))
                        .failure(1))
                .contains("CONVERSION_ERROR");
        assertNothingChanged();
    }

    @Test
    void aRecordThatCannotBeWrittenKeepsTheTableBack() throws IOException {
        assertThat(Outcome.of("run", recipe, "--out", out, "--record", directory.resolve("none/run.json"))
                        .failure(1))
                .startsWith("TRANSFORM_STORE_UNAVAILABLE: ");
        assertNothingChanged();
    }

    @ParameterizedTest
    @CsvSource({
        "--out, none/t.csv",
        "--record, none/run.json",
        "--rejects, none/r.csv",
        "--out, out.csv/t.csv",
        "--out, .",
        "--publish-to, out.csv/tables"
    })
    void anUnwritablePlaceIsFoundBeforeTheRun(String flag, String place) throws IOException {
        Samples.recipe(directory, Samples.ENDLESS_SQL);

        assertThat(Outcome.of("run", recipe, flag, directory.resolve(place), "--timeout", "3s")
                        .failure(1))
                .startsWith("TRANSFORM_STORE_UNAVAILABLE: ");
        assertNothingChanged();
    }

    @Test
    void anOutputMayGoIntoTheDirectoryThatPublishingMakes() {
        Path copy = directory.resolve("new/copy.csv");

        Outcome.of("run", recipe, "--publish-to", directory.resolve("new/tables"), "--out", copy)
                .result();

        assertThat(copy).hasContent(Samples.TABLE);
    }

    @Test
    void outMayNotBeADirectory() throws IOException {
        assertThat(Outcome.of("run", recipe, "--out", directory).failure(1))
                .startsWith("TRANSFORM_STORE_UNAVAILABLE: ");
        assertNothingChanged();
    }

    @Test
    void twoOutputsMayNotShareAFile() throws IOException {
        assertThat(Outcome.of("run", recipe, "--out", out, "--record", out).failure(2))
                .contains("Give each its own");
        assertNothingChanged();
    }

    @ParameterizedTest
    @CsvSource({"--out, readings.csv", "--out, recipe.yaml", "--record, readings.csv"})
    void noOutputLandsOnAnInputEvenThroughALink(String flag, String name, @TempDir Path elsewhere) throws IOException {
        Path input = directory.resolve(name);
        String before = Files.readString(input);

        for (Path target : List.of(input, Files.createSymbolicLink(elsewhere.resolve("link"), input))) {
            assertThat(Outcome.of("run", recipe, flag, target).failure(1)).startsWith("TRANSFORM_SOURCE_INVALID: ");
        }
        assertThat(input).hasContent(before);
    }

    @Test
    void aFailedWriteToStdoutIsAnError() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        ByteArrayOutputStream err = new ByteArrayOutputStream();

        assertThat(new Main(closed, err, Terminals.NONE).execute("run", recipe.toString()))
                .isEqualTo(1);
        assertThat(err.toString(UTF_8)).startsWith("TRANSFORM_STORE_UNAVAILABLE: standard output");
    }

    private void assertNothingChanged() throws IOException {
        assertThat(out).hasContent("earlier");
        assertThat(Samples.namesIn(directory)).containsExactlyInAnyOrder("recipe.yaml", "readings.csv", "out.csv");
    }
}
