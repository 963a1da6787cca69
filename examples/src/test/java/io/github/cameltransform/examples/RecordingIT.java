package io.github.cameltransform.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingIT {
    @Test
    void theGoodMessagesBecomeATableAndSoDoesTheirSavedRecording(@TempDir Path work) throws Exception {
        try (Script script = Script.start(work, "recording")) {
            assertThat(script.outputWithLog())
                    .doesNotContain("compact", "\tat ")
                    .containsSubsequence(
                            "\"event_id\":\"3\"",
                            "\"message_type\":\"status\"",
                            "\"sequence\":\"3\"",
                            ".csv\n  gauge,readings,latest_mm\n  harbour,2,0.5\n  ridge,1,4.0\n",
                            "set aside: refused/2-latin1.reading\n",
                            "gives the same table");
        }
    }
}
