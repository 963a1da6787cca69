package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run                                           | RECIPE
            rnu r.yaml                                    | rnu
            run r.yaml --formt csv                        | --format
            run r.yaml --format pdf                       | --format
            run r.yaml --source readings                  | NAME=FILE
            run r.yaml --max-rows many                    | --max-rows
            run r.yaml --max-rows 0                       | --max-rows
            run r.yaml --threads -1                       | --threads
            run r.yaml --timeout 30                       | --timeout
            run r.yaml --timeout 0s                       | --timeout
            run r.yaml --timeout 99999999999999999999999d | --timeout
            check r.yaml --memory-limit lots              | --memory-limit
            check r.yaml --scratch-limit 0                | --scratch-limit
            serve . --max-idle 0                          | --max-idle
            """)
    void aMistakeIsNamedBriefly(String arguments, String named) {
        String err = Outcome.of((Object[]) arguments.split(" ")).failure(2);

        assertThat(err).contains(named, "--help").doesNotContain("java.", "io.github");
        assertThat(err.lines()).hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void aCommandIsRequired() {
        assertThat(Outcome.of().failure(2)).contains("subcommand", "camel-transform --help");
    }

    @Test
    void helpGoesToStdout() {
        assertThat(Outcome.of("--help").result()).contains("run", "check", "serve");
        assertThat(Outcome.of("run", "--help").result()).contains("--source", "--timeout", "--json-errors");
    }

    @Test
    void serveNeedsADirectoryOfRoutes(@TempDir Path empty) {
        assertThat(Outcome.of("serve", empty).failure(2)).contains("has no *.camel.yaml");
        assertThat(Outcome.of("serve", empty.resolve("none")).failure(2)).contains("is not a directory");
    }
}
