package io.github.cameltransform.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BranchingRouteIT {
    @Test
    void eachSampleTakesItsOwnBranch(@TempDir Path directory) throws Exception {
        try (Script script = Script.start(directory, "branching-route")) {
            assertThat(script.outputOnSuccess())
                    .containsSubsequence(
                            "1-total.yaml -> table\n  site,rain_mm\n  harbour,15.5\n  ridge,14.0\n",
                            "2-average.yaml -> contract-broken\n  TRANSFORM_COLUMN_TYPE_MISMATCH: ",
                            "3-delete.yaml -> not-a-query\n  TRANSFORM_STATEMENT_NOT_SELECT: ",
                            "4-misspelt.yaml -> refused\n  RUN_EXECUTION_FAILED: ");
        }
    }
}
