package io.github.cameltransform.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZipTrailerIT {
    private static final String TABLE = """
            id,article,amount
            1001,Hex bolt M8,12.50
            1002,"Washer, zinc",0.80
            1003,Vice,89.00
            """;

    @Test
    void onlyTheZipThatMatchesItsTrailerBecomesATable(@TempDir Path directory) throws Exception {
        try (Script script = Script.start(directory, "zip-trailer")) {
            assertThat(script.outputOnSuccess())
                    .containsSubsequence(
                            "tables/whole.csv\n" + TABLE.indent(2),
                            "refused/cut.txt\n  TRANSFORM_SOURCE_INVALID: ",
                            "the zip is cut short",
                            "refused/short.txt\n  TRANSFORM_CHECK_FAILED: ");
        }
        assertThat(Path.of("target/zip-trailer/tables").toFile().list()).containsExactly("whole.csv");
    }
}
