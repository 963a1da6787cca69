package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryCommandTest {
    @TempDir
    Path directory;

    @Test
    void aFileIsTypedAndKeepsItsOrder() throws IOException {
        Path file = Files.writeString(directory.resolve("rain.csv"), Samples.DATA);

        assertThat(Outcome.of("query", "select site, mm * 2 as mm from rain", file, "--input", "rain")
                        .result())
                .isEqualTo("site,mm\nsouth,4\nnorth,2\n");
        assertThat(Outcome.of("query", "from rain", file).failure(1)).startsWith("TRANSFORM_PLAN_INVALID: ");
        assertThat(Outcome.of("query", "from dual", file, "--engine", "spark").failure(2))
                .contains("duckdb or zeta");
    }
}
