package io.github.cameltransform.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.Recipes;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.RunResult;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Carries on from directories that earlier releases published. The samples are never made again. */
class PublishedSamplesTest {
    @TempDir
    Path directory;

    private void copy(String sample) throws IOException {
        Path from = Path.of("src/test/resources/formats", sample);
        try (Stream<Path> all = Files.walk(from)) {
            for (Path path : all.skip(1).toList()) {
                Files.copy(path, directory.resolve(from.relativize(path).toString()));
            }
        }
    }

    private String recipeOf(String table) throws IOException {
        return Json.parse(Files.readString(directory.resolve(table + ".run.json")))
                .path("recipe")
                .asText();
    }

    private RunOptions batch(String csv) {
        return RunOptions.defaults().withPublishTo(directory).withSource("t", SourceData.text(csv));
    }

    @Test
    void theFirstFormatBecomesTheFirstVersionOfAMode() throws IOException {
        copy("published-1");
        String before = Files.readString(directory.resolve("table.csv"));
        Recipe recipe = Recipe.of(recipeOf("table").replace("table:\n", "table:\n  mode: append\n"));

        assertThat(Recipes.text(
                        Recipes.ENGINE.run(recipe, batch("k,n\nz,0\n").withParameter("as_of", "2024-03-01T00:00:00Z"))))
                .isEqualTo(before + "z,0,2024-03-01\n");
    }

    @Test
    void theSecondKeepsItsCommitItsBatchesItsChangesItsDeletionsAndItsVersions() throws IOException {
        copy("published-2");
        assertThat(directory.resolve(".latest.commit")).exists();
        Recipe recipe = Recipe.of(recipeOf("latest"));

        RunResult again =
                Recipes.ENGINE.runAll(recipe, batch("k,v,op\na,1,U\nb,1,U\n").withBatchId("mon"));
        assertThat(Recipes.text(again.table("latest").changes().orElseThrow()))
                .isEqualTo("k,v,_op\na,1,insert\nb,1,insert\n");
        RunResult next = Recipes.ENGINE.runAll(recipe, batch("k,v,op\nb,4,U\n").withBatchId("wed"));
        assertThat(Recipes.text(next.table("latest"))).isEqualTo("k,v\na,1\nc,2\n");
        assertThat(Recipes.text(next.table("log"))).isEqualTo("k,v\na,1\nb,1\nb,4\nb,5\nc,2\n");
        assertThat(Recipes.ENGINE
                        .run(Recipe.of(recipeOf("ordered")), batch("k,v\nz,1\n").withVersion("4"))
                        .runRecord()
                        .stale())
                .isTrue();
    }
}
