package io.github.cameltransform.starter.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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
    void columnSteps(@From(page = "docs/column-steps.md", holding = "castColumns") String recipe) throws IOException {
        assertThat(run(recipe)).isEqualTo("quantity,net,is_large\n3,120.00,true\n");
    }

    @Test
    void checks(@From(page = "docs/checks.md", holding = "checks:") String checks) throws IOException {
        assertThat(run(checks + """
                sources:
                  - {name: rain, binding: typed, rows: [{site: north, month: 1, rain_mm: 2}, {site: south, month: 1, rain_mm: -1}]}
                  - {name: known_sites, rows: [{site: south}]}
                transformation: [{name: all, sql: from rain}]
                table: {columns: [{name: site, type: string}, {name: month, type: integer}, {name: rain_mm, type: integer}]}
                """)).isEqualTo("site,month,rain_mm\nnorth,1,2\n");
    }

    @Test
    void parametersAndTheClock(@From(page = "docs/recipes.md", holding = "clock: pinned") String parameters) {
        Table table = ENGINE.run(
                Recipe.of(parameters + selecting("concat_ws(' ', $since, $site, today())")),
                RunOptions.defaults().withParameter("site", "mill").withParameter("as_of", "2024-06-01T00:00:00Z"));

        assertThat(table).containsExactly(Map.of("found", "2024-01-01 mill 2024-06-01"));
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
    void sources(@From(page = "docs/sources.md", holding = "windows-1252") String sources) throws IOException {
        Files.writeString(
                here.resolve("orders.csv"),
                "shop;day;price;currency\nTromsø;01.02.2024;1,50;NOK\n",
                Charset.forName("windows-1252"));

        assertThat(run(sources
                        + selecting("concat_ws(' ', shop, day, price, rate)", "orders join rates using (currency)")))
                .isEqualTo("found\nTromsø 2024-02-01 1.50 0.085\n");
    }

    @Test
    void collections(@From(page = "docs/sources.md", holding = "kind: collection") String sources) throws IOException {
        write("pages/a.csv", "n\n1\n");
        write("p1.csv", "n\n2\n");

        assertThat(run(sources
                        + selecting("concat_ws(' ', found.page_id, listed.n, listed.page_revision)", "found, listed")))
                .isEqualTo("found\npages/a.csv 2 2\n");
    }

    @Test
    void aQueryStep(@From(page = "docs/row-sql.md", holding = "plugin_input") String transform) throws IOException {
        assertThat(run(transform + """
                sources: [{name: people, rows: [{name: ada}]}]
                table: {columns: [{name: name, type: string}]}
                """)).isEqualTo("name\nADA\n");
    }

    @Test
    void anErrorAsJson(@From(page = "docs/errors.md", holding = "failed_stage") String shown) throws IOException {
        String recipe = Routes.RAIN_RECIPE.replace("cast(sum(rain_mm) as decimal(9,1))", "avg(rain_mm)");
        TransformError error = catchThrowableOfType(
                        TransformException.class,
                        () -> ENGINE.run(
                                Recipe.of(recipe), RunOptions.defaults().withData(SourceData.text(Routes.READINGS))))
                .error();

        String firstSentence = error.detail().substring(0, error.detail().indexOf(". ") + 2);
        assertThat(error.withDetail(firstSentence + "…").toJson()).isEqualToIgnoringWhitespace(shown);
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
