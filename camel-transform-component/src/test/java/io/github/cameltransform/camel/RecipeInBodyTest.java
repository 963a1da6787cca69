package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.TransformError;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class RecipeInBodyTest extends RouteFixture {
    private static final String RECIPE = recipe("", "select 'süd' as site", "site string");
    private static final String TABLE = "site\nsüd\n";

    @TestFactory
    Stream<DynamicTest> theRecipeMayBe() throws Exception {
        routeTo("transform:run");
        Map<String, Object> document = Map.of(
                "transform",
                        Map.of(
                                "engine",
                                "duckdb_sql",
                                "steps",
                                List.of(Map.of("step_id", "only", "sql", "select 'süd' as site"))),
                "table", Map.of("columns", List.of(Map.of("name", "site", "type", "string"))));
        return each(
                Map.of(
                        "YAML text", RECIPE,
                        "JSON text", new ObjectMapper().writeValueAsString(document),
                        "bytes", RECIPE.getBytes(UTF_8),
                        "a stream", new ByteArrayInputStream(RECIPE.getBytes(UTF_8)),
                        "a File", write("file.yaml", RECIPE).toFile(),
                        "a Path", write("path.yaml", RECIPE),
                        "a Map", document,
                        "a JsonNode", new ObjectMapper().valueToTree(document),
                        "a Recipe", Recipe.of(RECIPE)),
                body -> assertThat(text("direct:in", body)).isEqualTo(TABLE));
    }

    @Test
    void aFileConsumerSuppliesTheRecipeInItsCharset() throws Exception {
        Files.writeString(Files.createDirectory(directory.resolve("in")).resolve("recipe.yaml"), RECIPE, ISO_8859_1);
        routes(r -> r.from(polling("in") + "&charset=ISO-8859-1")
                .to("transform:run")
                .to("seda:out"));

        assertThat(received().getMessage().getBody(String.class)).isEqualTo(TABLE);
    }

    @Test
    void anythingElseIsRefused() throws Exception {
        routeTo("transform:run");

        assertThat(Arrays.asList(null, "", new Object(), "[1, 2]", directory.resolve("absent.yaml")))
                .allSatisfy(body ->
                        assertThat(errorOf(send("direct:in", body)).code()).isEqualTo(ErrorCode.RUN_RECIPE_INVALID));
    }

    @Test
    void onlyTheOptionGivesASourceRoot() throws Exception {
        write("orders.csv", ORDERS);
        File recipe = write("recipe.yaml", TOTALS_RECIPE.replace("{name: orders}", "{name: orders, path: orders.csv}"))
                .toFile();

        TransformError refusal = errorOf(send("transform:run", recipe));
        assertThat(refusal.code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        assertThat(refusal.detail()).contains("sourceRoot");
        assertThat(text("transform:run?sourceRoot=" + directory, recipe)).isEqualTo(TOTALS);
    }

    @Test
    void aVariableSuppliesASource() throws Exception {
        routes(r -> r.from("direct:in")
                .setVariable("source_orders", r.constant(ORDERS))
                .to("transform:run"));

        assertThat(text("direct:in", TOTALS_RECIPE)).isEqualTo(TOTALS);
    }
}
