package io.github.cameltransform.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JmsRefreshIT {
    /** What the script says of each message, after its opening line. */
    private static List<String> stories;

    @BeforeAll
    static void runOnce(@TempDir Path work) throws Exception {
        try (Script script = Script.start(work, "jms-refresh")) {
            stories = List.of(script.outputWithWarnings().strip().split("\n\n", -1));
        }
        assertThat(stories).hasSize(5);
    }

    @Test
    void theBrokerRedeliversAfterARetryableError() {
        assertThat(stories.get(1))
                .contains("Delivery 1 is rolled back: TRANSFORM_STORE_UNAVAILABLE")
                .containsPattern("Done on delivery [2-9]: changed=true")
                .endsWith("site,rain_mm\n  harbour,19.5\n  ridge,33.0");
    }

    @Test
    void aRepeatedMessageChangesNothing() {
        assertThat(stories.get(2)).contains("Done on delivery 1: changed=false").endsWith(tableAndTimeAfter(1));
    }

    @Test
    void anotherParameterReplacesTheTable() {
        assertThat(stories.get(3))
                .contains("Done on delivery 1: changed=true")
                .endsWith("site,rain_mm\n  harbour,15.5\n  ridge,23.5");
    }

    @Test
    void aPermanentErrorGoesStraightToTheDeadLettersAndLeavesTheTable() {
        assertThat(stories.get(4))
                .contains("Dead letter \"last spring\" on delivery 1: RUN_RECIPE_INVALID: ", "since")
                .endsWith(tableAndTimeAfter(3));
    }

    private static String tableAndTimeAfter(int message) {
        String story = stories.get(message);
        return story.substring(story.indexOf("tables/rain.csv, written at"));
    }
}
