package io.github.cameltransform.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayersIT {
    @Test
    void aBadFileBlocksTheGoldTableUntilItIsCorrected(@TempDir Path work) throws Exception {
        try (Script script = Script.start(work, "layers")) {
            assertThat(script.outputOnSuccess())
                    .containsSubsequence(
                            "1-monday.json",
                            "{\"name\":\"gold.revenue\",\"status\":\"built\",\"rows\":2}",
                            "2-tuesday.json",
                            "TRANSFORM_CHECK_FAILED",
                            "{\"name\":\"gold.revenue\",\"status\":\"blocked\"}",
                            "3-correction.json",
                            "{\"name\":\"seeds.shops\",\"status\":\"skipped\",\"rows\":3}",
                            "region,sales,revenue\n  coast,2,22.40\n  hills,1,4.00\n");
        }
    }
}
