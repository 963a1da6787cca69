package io.github.cameltransform;

import static io.github.cameltransform.Recipes.ENGINE;
import static io.github.cameltransform.Recipes.errorOf;
import static io.github.cameltransform.Recipes.select;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PublishTest {
    private static final Path SAMPLE = Path.of("src/test/resources/formats/published-1");

    @TempDir
    Path root;

    private Path tables;
    private RunOptions publishing;

    @BeforeEach
    void writeSource() throws IOException {
        Files.writeString(root.resolve("t.csv"), "k,n\n=a,1\nb,2\n");
        tables = root.resolve("tables");
        publishing = RunOptions.defaults().withSourceRoot(root).withPublishTo(tables);
    }

    private static Recipes plain() {
        return select("select k, n::int as n from t", "k:string n:integer").source("t", "t.csv");
    }

    private static Recipes rejecting(String check) {
        return plain().member("checks", List.of(Map.of("assert", check, "on_failure", "reject")));
    }

    private List<String> visibleFiles() throws IOException {
        try (Stream<Path> files = Files.list(tables)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> !name.startsWith("."))
                    .toList();
        }
    }

    private Object identityOf(String name) throws IOException {
        return Files.readAttributes(tables.resolve(name), "unix:fileKey,ctime");
    }

    @ParameterizedTest
    @EnumSource(TableFormat.class)
    void anUnchangedRefreshGivesTheSameTableAndTouchesNothing(TableFormat format) throws IOException {
        Recipes recipe = rejecting("n < 2")
                .step("nested", "select *, 'null'::json as j from result")
                .columns("k:string n:integer j:json");
        RunOptions options = publishing.withFormat(format).withSpreadsheetSafety();
        String name = "table." + format.id();
        Table built = recipe.run(options);
        List<Object> files = List.of(identityOf(name), identityOf("table.run.json"));

        Table kept = recipe.run(options);

        assertThat(List.of(built.runRecord().changed(), kept.runRecord().changed()))
                .containsExactly(true, false);
        assertThat(List.of(identityOf(name), identityOf("table.run.json"))).isEqualTo(files);
        assertThat(visibleFiles()).containsExactlyInAnyOrder(name, "table.rejects." + format.id(), "table.run.json");
        assertThat(tables.resolve(name)).hasBinaryContent(Recipes.bytes(built)).hasBinaryContent(Recipes.bytes(kept));
        assertThat(tables.resolve("table.run.json"))
                .hasContent(built.runRecord().toJson());
        assertThat(Recipes.rows(kept)).containsExactly(List.of("=a", 1L, Json.parse("null")));
        assertThat(Recipes.rows(kept.rejects().orElseThrow()))
                .containsExactly(List.of("b", 2L, Json.parse("null"), "n < 2"));
        assertThat(kept.columns()).isEqualTo(built.columns());
    }

    @Test
    void anUnchangedRefreshOpensNoDuckDb() {
        plain().run(publishing);
        // This engine could not even make a sandbox.
        try (TransformEngine crippled = TransformEngine.builder()
                .scratchDirectory(root.resolve("t.csv/scratch"))
                .build()) {
            assertThat(crippled.run(plain().recipe(), publishing)).hasSize(2);
        }
    }

    @Test
    void whateverDecidesTheBytesRebuilds() {
        byte[] data = "k\né\n".getBytes(UTF_8);
        Recipes recipe = select("select k::varchar || typeof(k) || $p as k from t", "k:string")
                .source(Map.of("name", "t", "binding", "typed"))
                .member("parameters", List.of(Map.of("name", "p", "type", "string", "default", "")));
        List<RunOptions> changes = List.of(
                publishing.withData(SourceData.bytes(data)),
                publishing.withData(SourceData.bytes(data).withCharset(StandardCharsets.ISO_8859_1)),
                publishing.withData(SourceData.rows(List.of(Map.of("k", 1)))),
                publishing.withData(SourceData.rows(List.of(Map.of("k", "1")))),
                publishing.withData(SourceData.rows(List.of(Map.of("k", "1")))).withParameter("p", "!"));
        for (RunOptions options : changes) {
            assertThat(recipe.run(options).runRecord().changed()).isTrue();
            assertThat(recipe.run(options).runRecord().changed()).isFalse();
        }
        assertThat(tables.resolve("table.csv")).hasContent("k\n1VARCHAR!\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table.csv", "table.rejects.csv", "table.run.json", ".table.rows"})
    void aDamagedOrMissingFileIsRebuilt(String name) throws IOException {
        RunOptions options = publishing.withSpreadsheetSafety();
        rejecting("n < 2").run(options);
        Files.writeString(tables.resolve(name), "damaged");
        assertThat(rejecting("n < 2").run(options).runRecord().changed()).isTrue();
        Files.delete(tables.resolve(name));
        assertThat(rejecting("n < 2").run(options).runRecord().changed()).isTrue();
        assertThat(rejecting("n < 2").run(options).runRecord().changed()).isFalse();
    }

    @Test
    void staleRejectsGo() throws IOException {
        rejecting("n < 2").run(publishing);
        rejecting("n < 9").run(publishing);
        assertThat(visibleFiles()).containsExactlyInAnyOrder("table.csv", "table.run.json");
        assertThat(rejecting("n < 9").run(publishing).rejects().map(Recipes::text))
                .contains("k,n,failed_check\n");

        Files.writeString(tables.resolve("table.rejects.csv"), "left by a run that was killed");
        rejecting("n < 9").run(publishing);
        assertThat(visibleFiles()).containsExactlyInAnyOrder("table.csv", "table.run.json");
    }

    @Test
    void aFailedRunLeavesTheLastGoodTable() throws IOException {
        Table good = plain().run(publishing);
        Files.writeString(root.resolve("t.csv"), "k,n\na,x\n");

        assertThat(plain().refusal(publishing).code()).isEqualTo(ErrorCode.RUN_EXECUTION_FAILED);
        assertThat(tables.resolve("table.csv")).hasBinaryContent(Recipes.bytes(good));
        assertThat(tables.resolve("table.run.json")).hasContent(good.runRecord().toJson());
    }

    @Test
    void aKeptTableOutlivesItsFile() {
        Recipes large = select("select md5(range::varchar) as k from range(20000)", "k:string");
        Table built = large.run(publishing);
        Table kept = large.run(publishing);
        plain().run(publishing);

        assertThat(kept.runRecord().changed()).isFalse();
        assertThat(Recipes.bytes(kept)).isEqualTo(Recipes.bytes(built));
    }

    @Test
    void aReplacedTableKeepsItsPermissions() throws IOException {
        plain().run(publishing);
        Files.setPosixFilePermissions(tables.resolve("table.csv"), PosixFilePermissions.fromString("rw-------"));
        rejecting("n < 2").run(publishing);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(tables.resolve("table.csv"))))
                .isEqualTo("rw-------");
        assertThat(Files.getPosixFilePermissions(tables.resolve("table.rejects.csv")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"table.csv", "table.rejects.csv"})
    void noOutputLandsOnASource(String name) throws IOException {
        Path source = Files.copy(root.resolve("t.csv"), root.resolve(name));
        RunOptions options = publishing
                .withPublishTo(Files.createSymbolicLink(tables, root))
                .withSource("t", SourceData.file(source));

        assertThat(plain().refusal(options).code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        assertThat(source).hasSameBinaryContentAs(root.resolve("t.csv"));
    }

    @Test
    void noOutputLandsOnTheRecipe() throws IOException {
        Path file =
                Files.writeString(root.resolve("table.json"), plain().recipe().text());
        RunOptions options = publishing.withPublishTo(root).withFormat(TableFormat.JSON);

        assertThat(errorOf(() -> ENGINE.run(Recipe.read(file), options)).code())
                .isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        assertThat(file).hasContent(plain().recipe().text());
    }

    @Test
    void theSampleOfTheFormatReplaysAndIsRefreshedInPlace() throws IOException {
        Files.createDirectory(tables);
        try (Stream<Path> files = Files.list(SAMPLE)) {
            for (Path file : files.toList()) {
                Files.copy(file, tables.resolve(file.getFileName()));
            }
        }
        JsonNode record = Json.parse(Files.readString(SAMPLE.resolve("table.run.json")));
        RunOptions options =
                publishing.withParameter("as_of", record.at("/parameters/as_of").asText());
        try (InputStream stored = Files.newInputStream(SAMPLE.resolve("table.run.json"))) {
            assertThat(SAMPLE.resolve("table.csv")).hasBinaryContent(Recipes.bytes(ENGINE.replay(stored, options)));
        }

        ENGINE.run(Recipe.of(record.path("recipe").asText()), options);

        assertThat(visibleFiles()).containsExactlyInAnyOrder(SAMPLE.toFile().list());
        assertThat(tables.resolve("table.rejects.csv")).hasSameBinaryContentAs(SAMPLE.resolve("table.rejects.csv"));
    }

    @Test
    void rejectsOfAnEarlierFormatAreStale() throws IOException {
        rejecting("n < 2").run(publishing);
        plain().run(publishing.withFormat(TableFormat.JSON));

        assertThat(visibleFiles()).containsExactlyInAnyOrder("table.csv", "table.json", "table.run.json");
    }

    @Test
    void anEditedRecordIsRebuilt() throws IOException {
        Path record = tables.resolve("table.run.json");
        plain().run(publishing);
        Files.writeString(record, Files.readString(record).replace("\"row_count\" : 2", "\"row_count\" : 9"));

        assertThat(plain().run(publishing).runRecord().changed()).isTrue();
    }

    @Test
    void noOutputLandsWhereAGlobWouldFindIt() {
        Recipes pages =
                select("from t", "k:string").source(Map.of("name", "t", "kind", "collection", "glob", "**/*.csv"));

        assertThat(pages.refusal(publishing).detail()).contains("glob");
        assertThat(pages.run(publishing.withFormat(TableFormat.PARQUET))).hasSize(2);
    }
}
