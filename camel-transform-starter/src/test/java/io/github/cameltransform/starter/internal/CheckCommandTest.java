package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    @TempDir
    Path directory;

    @Test
    void aSoundRecipePrintsNothingAndComputesNoRow() throws IOException {
        assertThat(Outcome.of("check", Samples.recipe(directory, Samples.ENDLESS_SQL)))
                .isEqualTo(new Outcome(0, "", ""));
    }

    @Test
    void listsEveryProblemAndFailsWithTheFirst() throws IOException {
        Path recipe = Files.writeString(directory.resolve("recipe.yaml"), """
                sources: []
                transform:
                  engine: duckdb_sql
                  steps:
                    - {step_id: a, sql: drop table b}
                    - {step_id: b, sql: select random() as n}
                    - {step_id: c, sql: select 1; select 2}
                table:
                  columns: [{name: n, type: float}]
                """);

        Outcome outcome = Outcome.of("check", recipe);

        List<String> problems = outcome.out().lines().toList();
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(problems)
                .map(line -> line.substring(0, line.indexOf(':')))
                .containsExactly(
                        "TRANSFORM_STATEMENT_NOT_SELECT", "TRANSFORM_PLAN_INVALID", "TRANSFORM_STATEMENT_NOT_SINGLE");
        assertThat(outcome.err()).startsWith(problems.get(0));
    }

    @Test
    void saysWhichStepsItCouldNotBind() throws IOException {
        Path recipe = Samples.recipe(directory, Samples.GOOD_SQL);
        Files.writeString(recipe, Files.readString(recipe).replace(", path: readings.csv", ""));

        Outcome outcome = Outcome.of("check", recipe);

        assertThat(outcome.result()).isEmpty();
        assertThat(outcome.err()).contains("not checked: rain");
    }
}
