package io.github.cameltransform.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PricesIT {
    @Test
    void theBoardEndsWithTheLatestGoodPriceOfEachSymbol(@TempDir Path work) throws Exception {
        try (Script script = Script.start(work, "prices")) {
            assertThat(script.outputOnSuccess())
                    .containsSubsequence(
                            "latest_quote,ticks,quotes,running",
                            "board\n  ACME is at 11.20\n  BOLT is at 7.25\n  CORK is at 3.10\n");
        }
    }
}
