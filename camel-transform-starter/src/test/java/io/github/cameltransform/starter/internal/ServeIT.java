package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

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

    @Test
    void sigtermCancelsALongQueryWithARetryableErrorAndLeavesNoScratchFile(@TempDir Path scratch) throws Exception {
        Samples.recipe(directory, Samples.ENDLESS_SQL);
        Samples.route(directory);
        Files.writeString(directory.resolve("application.properties"), """
                camel.main.shutdownTimeout = 1
                camel.component.transform.scratchDirectory = %s
                """.formatted(scratch));

        try (Child child = Child.start(directory, Map.of(), Child.LAUNCHER, "serve", directory)) {
            // Vetting uses scratch space too, but is over by the time that it serves.
            await().atMost(Child.PATIENCE)
                    .until(() -> Files.readString(child.err()).contains("Serving")
                            && !Samples.namesIn(scratch).isEmpty());
            child.process().destroy();

            Outcome outcome = child.outcome();
            assertThat(outcome.exit()).isEqualTo(143);
            assertThat(outcome.err())
                    .contains("timeout in 1 seconds", "RetryableTransformException", "INTERRUPT_ERROR");
        }
        assertThat(scratch).isEmptyDirectory();
        assertThat(directory.resolve("table.csv")).doesNotExist();
    }

    private Outcome serve(Path routes) throws Exception {
        return Child.run(directory, Map.of(), Child.LAUNCHER, "serve", routes, "--max-idle", 2, "--json-errors");
    }
}
