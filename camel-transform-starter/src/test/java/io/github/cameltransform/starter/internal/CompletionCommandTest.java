package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.starter.manual.From;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionCommandTest {
    @Test
    void bashCompletesCommandsFlagsValuesAndFiles(
            @From(page = "docs/command-line.md", holding = "source <(") String loading, @TempDir Path here)
            throws Exception {
        Files.writeString(here.resolve("script"), Outcome.of("completion").result());
        Files.createFile(here.resolve("rain.yaml"));

        Outcome bash = Child.run(here, Map.of(), "bash", "-c", """
                camel-transform() { cat script; }
                %s
                tab() {
                  COMP_WORDS=(camel-transform "$@") COMP_CWORD=$# COMP_LINE="camel-transform $*"
                  _camel-transform
                  echo "${COMPREPLY[*]}"
                }
                tab lin; tab run --publish-t; tab run --format p; tab query --engine z; tab run ra
                """.formatted(loading));

        assertThat(bash.result().lines()).containsExactly("lineage", "--publish-to", "parquet", "zeta", "rain.yaml");
    }
}
