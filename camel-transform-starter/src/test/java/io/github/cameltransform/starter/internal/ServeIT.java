package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeIT {
    @TempDir
    Path directory;

    @Test
    void runsTheRoutesWithTheirPropertiesAndStopsWhenIdle() throws Exception {
        Samples.recipe(directory, Samples.GOOD_SQL);
        Path routes = Files.createDirectory(directory.resolve("routes, all"));
        Samples.route(routes);
        Files.writeString(routes.resolve("application.properties"), """
                table.file = rain.ndjson
                camel.component.transform.format = ndjson
                """);

        Outcome outcome = serve(routes);

        assertThat(outcome.result()).isEmpty();
        assertThat(outcome.err()).containsPattern("(?m)^\\d{4}-\\S+ INFO serve - Serving .*once.camel.yaml");
        assertThat(directory.resolve("rain.ndjson")).content().startsWith("{\"site\":\"north\",\"mm\":1}\n");
    }

    @Test
    void aBadRecipeStopsTheStartWithItsTypedError() throws Exception {
        Samples.recipe(directory, "delete from readings");
        Samples.route(directory);

        assertThat(serve(directory).failure(1))
                .contains("\nTRANSFORM_STATEMENT_NOT_SELECT: ")
                .endsWith("}\n");
    }

    @Test
    void badYamlStopsTheStartWithItsPlace() throws Exception {
        Files.writeString(directory.resolve("bad.camel.yaml"), "- from:\n    uri: timer:once\n   steps: [\n");

        assertThat(serve(directory).failure(2))
                .contains("bad.camel.yaml, line 3")
                .doesNotContain("SIGTERM");
    }

    @Test
    void aBadPropertyStopsTheStartWithItsName() throws Exception {
        Samples.recipe(directory, Samples.GOOD_SQL);
        Samples.route(directory);
        Files.writeString(directory.resolve("application.properties"), "camel.component.transform.maxRose = 1\n");

        assertThat(serve(directory).failure(2)).containsIgnoringCase("maxRose");
    }

    private Outcome serve(Path routes) throws Exception {
        return Child.run(directory, Map.of(), Child.LAUNCHER, "serve", routes, "--max-idle", 2, "--json-errors");
    }
}
