package io.github.cameltransform.internal.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.internal.support.Problems;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecipeReaderFuzzTest {
    private static final String YAML = """
            timezone: UTC
            sources:
              - &t {name: t, path: t.csv, columns: [a, b]}
            transform:
              engine: duckdb_sql
              steps:
                - step_id: s
                  sql: |
                    select a from t
            table: {name: x, grain: [a], columns: [{name: a, type: string, nullable: false}]}
            units: [{column: a, unit: "mm"}]
            """;
    private static final String JSON = """
            {"sources": [{"name": "t"}], "transform": {"engine": "duckdb_sql", "steps": [{"step_id": "s", "sql": "from t"}]},
             "table": {"columns": [{"name": "a", "type": "string", "nullable": true}]}}""";
    private static final List<String> PIECES = List.of(
            "{",
            "}",
            "[",
            "]",
            ":",
            ",",
            "\"",
            "'",
            "\n",
            "\r",
            "\t",
            " ",
            "- ",
            "? ",
            "*t",
            "&t ",
            "!!",
            "%",
            "---\n",
            "|",
            ">9",
            "\\",
            "\\u",
            "\\U9999999",
            "\\x",
            "null",
            "\0",
            "\uD800",
            "😀",
            "#",
            "<<");

    @ParameterizedTest
    @ValueSource(strings = {YAML, JSON})
    void aDamagedDocumentGivesADefinitionOrTypedProblems(String sound) {
        Random random = new Random(5);
        int read = 0;
        for (int i = 0; i < 5000; i++) {
            StringBuilder text = new StringBuilder(sound);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                text.replace(at, at + random.nextInt(4), PIECES.get(random.nextInt(PIECES.size())));
            }
            Problems problems = new Problems();
            boolean hasDefinition =
                    RecipeReader.read(Recipe.of(text.toString()), problems).isPresent();

            assertThat(hasDefinition).as("%s", text).isEqualTo(problems.isEmpty());
            assertThat(problems.all())
                    .as("%s", text)
                    .allMatch(problem -> problem.code() == ErrorCode.RUN_RECIPE_INVALID
                            && problem.line().isPresent());
            read += hasDefinition ? 1 : 0;
        }
        assertThat(read).isBetween(1, 4999);
    }
}
