package io.github.cameltransform.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DailyDeltasIT {
    /** What the script says of each message, after its opening line, and then the two tables. */
    private static List<String> stories;

    @BeforeAll
    static void runOnce(@TempDir Path work) throws Exception {
        try (Script script = Script.start(work, "daily-deltas")) {
            stories = List.of(script.outputWithWarnings().strip().split("\n\n", -1));
        }
        assertThat(stories).hasSize(8);
    }

    @Test
    void changesThatWerePublishedButNotSentGoOutOnRedelivery() {
        assertThat(stories.get(1))
                .contains("Delivery 1 is rolled back: TRANSFORM_STORE_UNAVAILABLE", "changed=false")
                .endsWith("_op\n  1,Asha,basic,2024-05-01,insert\n  2,Bruno,basic,2024-05-01,insert");
    }

    @Test
    void aDeletionIsSentOnWithTheOldRow() {
        assertThat(stories.get(3)).contains("changed=true").endsWith("_op\n  2,Bruno,basic,2024-05-01,delete");
    }

    @Test
    void anOldDeltaGivesItsOwnChangesAgain() {
        String changes = "_op\n  1,Asha,plus,2024-05-02,update\n  3,Chen,basic,2024-05-02,insert";

        assertThat(stories.get(2)).contains("changed=true").endsWith(changes);
        assertThat(stories.get(4)).contains("changed=false").endsWith(changes);
    }

    @Test
    void aRepeatedKeyGoesToTheDeadLettersAndLeavesTheTable() {
        assertThat(stories.get(5)).contains("Dead letter: ", "repeats keys").endsWith("3,Chen,gold,change");
        assertThat(stories.get(6)).endsWith("changed_on\n  1,Asha,plus,2024-05-02\n  3,Chen,basic,2024-05-02");
    }

    @Test
    void theHistoryHasEachPlanWithItsDays() {
        assertThat(stories.get(7).lines().skip(1).map(String::strip))
                .containsExactly(
                        "id,name,plan,valid_from,valid_to",
                        "1,Asha,basic,2024-05-01T00:00:00Z,2024-05-02T00:00:00Z",
                        "1,Asha,plus,2024-05-02T00:00:00Z,",
                        "2,Bruno,basic,2024-05-01T00:00:00Z,2024-05-03T00:00:00Z",
                        "3,Chen,basic,2024-05-02T00:00:00Z,");
    }
}
