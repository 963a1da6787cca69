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

    @Test
    void linesOfJsonWithoutATellingNameNeedTheirFormat() throws IOException {
        Path file = Files.writeString(directory.resolve("log"), "{\"k\":1}\n{\"k\":2}\n");

        assertThat(Outcome.of("query", "from dual", file).failure(1)).contains("as ndjson", "--input-format");
        assertThat(Outcome.of("query", "from dual", file, "--input-format", "ndjson")
                        .result())
                .isEqualTo("k\n1\n2\n");
        assertThat(Outcome.of("init", file).failure(1)).contains("as ndjson", "--set");
        assertThat(Outcome.of("init", file, "--source-root", directory, "--set", "format=ndjson")
                        .result())
                .contains("format: ndjson");
        assertThat(Outcome.of("query", "from dual", Files.move(file, directory.resolve("log.ndjson")))
                        .result())
                .isEqualTo("k\n1\n2\n");
    }

    @Test
    void initRefusesABadQuoteInTheHeader() throws IOException {
        Path file = Files.writeString(directory.resolve("t.csv"), "k,\"v\n3,4\n");

        assertThat(Outcome.of("init", file).failure(1)).contains("line 1", "quote");
    }
}
