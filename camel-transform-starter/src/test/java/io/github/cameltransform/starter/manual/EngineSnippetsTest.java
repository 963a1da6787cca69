package io.github.cameltransform.starter.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's recipes, queries and calls of the engine. A part of a recipe is run inside a whole one. */
class EngineSnippetsTest {
    private static final TransformEngine ENGINE = TransformEngine.create();

    @TempDir
    Path here;

    @AfterAll
    static void close() {
        ENGINE.close();
    }

    @Test
    void theEngineWithoutARoute(
            @From(page = "README.md", holding = "TransformEngine.create") String java,
            @From(page = "README.md", holding = "step_id") String recipe)
            throws Exception {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        JavaSnippet snippet = SnippetCompiler.instance(java);
        snippet.recipeFile = write("recipe.yaml", recipe);
        snippet.csvFile = write("readings.csv", Routes.READINGS);
        snippet.out = new PrintStream(printed, true, StandardCharsets.UTF_8);

        snippet.configure();

        assertThat(printed.toString(StandardCharsets.UTF_8))
                .isEqualToIgnoringNewLines("{site=mill, month=2024-05-01, rain_mm=3.5}");
    }

    @Test
    void aRunThatCanBeAbandoned(@From(page = "docs/production.md", holding = "cancelWhen") String java)
            throws Exception {
        JavaSnippet snippet = SnippetCompiler.instance(java);
        snippet.engine = ENGINE;
        snippet.recipe = Recipe.of(Routes.RAIN_RECIPE);
        snippet.options = RunOptions.defaults().withData(SourceData.text(Routes.READINGS));
        snippet.tables = here;

        snippet.configure();

        assertThat(here.resolve("monthly_rain.csv")).hasContent(Routes.MONTHLY_RAIN);
    }

    @Test
    void testsFromJUnit(
            @From(page = "docs/testing.md", holding = "assertPassed") String java,
            @From(page = "docs/testing.md", holding = "step_id") String recipe,
            @From(page = "docs/testing.md", holding = "model: gold.revenue") String modelTests)
            throws Exception {
        for (String file : Manual.files("examples/layers/project", "")) {
            write(file.replace("examples/layers/", ""), Manual.read(file));
        }
        write("project/tests/revenue.yml", modelTests);
        JavaSnippet snippet = SnippetCompiler.instance(java);
        snippet.projectDirectory = here.resolve("project");
        snippet.recipeFile = write("rain.yaml", recipe.replace("rain_mm: 0", "rain_mm: null"));
        snippet.configure();

        write("rain.yaml", recipe);
        assertThatThrownBy(snippet::configure).hasMessageContaining("adds up each site");
    }

    @Test
    void theSchemaLineNamesTheShippedFileAndChangesNothing(
            @From(page = "docs/recipes.md", holding = "yaml-language-server") String line) throws IOException {
        assertThat(TransformEngine.class.getResource(
                        line.substring(line.indexOf('=') + 1).strip()))
                .isNotNull();
        assertThat(run(line + selecting("'it'"))).isEqualTo("found\nit\n");
    }

    @Test
    void listedPages(@From(page = "docs/collections.md", holding = "fetched_at: 2024") String sources)
            throws IOException {
        write("p1.csv", "n\n7\n");

        assertThat(run(sources + selecting("concat_ws(' ', page_id, n, page_revision)", "listed")))
                .isEqualTo("found\np1 7 2\n");
    }

    @Test
    void aQueryStep(@From(page = "docs/row-sql.md", holding = "plugin_input") String transform) throws IOException {
        assertThat(run(transform + """
                sources: [{name: people, rows: [{name: ada}]}]
                table: {columns: [{name: name, type: string}]}
                """)).isEqualTo("name\nADA\n");
    }

    @Test
    void aRecorderDeclaredInProperties(@From(page = "docs/recording.md", holding = "camel.beans") String text)
            throws Exception {
        Properties properties = new Properties();
        properties.load(new StringReader(text));
        CompletableFuture<String> recording = new CompletableFuture<>();
        Main main = new Main();
        main.configure().withJmxEnabled(false);
        main.setInitialProperties(properties);
        main.start();
        try {
            RouteBuilder.addRoutes(
                    main.getCamelContext(),
                    routes -> routes.from("direct:in")
                            .aggregate(routes.constant("all"))
                            .aggregationStrategy("recorder")
                            .completionSize(1)
                            .process(exchange ->
                                    recording.complete(exchange.getMessage().getBody(String.class))));
            main.getCamelTemplate().sendBodyAndHeader("direct:in", "1.5", "gauge", "mill");

            assertThat(recording.get(30, TimeUnit.SECONDS)).contains("\"member\":\"mill\"");
        } finally {
            main.stop();
        }
    }

    private static String selecting(String text) {
        return selecting(text, "range(1)");
    }

    private static String selecting(String text, String from) {
        return """
                transformation: [{name: result, sql: "select %s as found from %s"}]
                table: {columns: [{name: found, type: string}]}
                """.formatted(text, from);
    }

    private String run(String recipe) throws IOException {
        Table table = ENGINE.run(Recipe.of(recipe), RunOptions.defaults().withSourceRoot(here));
        return new String(table.openStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    private Path write(String file, String text) throws IOException {
        Files.createDirectories(here.resolve(file).getParent());
        return Files.writeString(here.resolve(file), text);
    }
}
