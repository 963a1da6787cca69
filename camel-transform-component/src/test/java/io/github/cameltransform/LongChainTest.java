package io.github.cameltransform;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformError;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Chains in which each step adds a column. */
class LongChainTest {

    @Test
    void oneThatCannotFitIsRefusedBeforeItIsBound() {
        // The unknown column would be the binder's error.
        TransformError error = chain(999, i -> i == 1 ? Map.of("sql", "select *, absent as c1 from s0") : sqlStep(i))
                .refusal(RunOptions.defaults());

        assertThat(error.reason()).contains("OUT_OF_MEMORY_ERROR");
        assertThat(error.detail()).contains("step s999", "need at least 156", "Add many columns in one step");
    }

    @Test
    void columnStepsAreCountedToo() {
        Recipes recipe = chain(
                50,
                i -> Map.of(
                        "addColumns",
                        Map.of(
                                "from",
                                "s" + (i - 1),
                                "columns",
                                List.of(Map.of("name", "c" + i, "expression", "a || " + i)))));

        assertThat(recipe.refusal(memory(32)).detail()).contains("need at least 41 MiB, past the ceiling of 32 MiB");
    }

    @Test
    void bothCuresWork() {
        Recipes merged = chain(0, LongChainTest::sqlStep)
                .step(
                        "merged",
                        IntStream.rangeClosed(1, 50)
                                .mapToObj(i -> "a || " + i + " as c" + i)
                                .collect(joining(", ", "select *, ", " from s0")))
                .columns(columns(50));

        assertThat(chain(50, LongChainTest::sqlStep).refusal(memory(32)).detail())
                .contains("in one step, or raise memoryLimit");
        assertThat(Recipes.text(merged.run(memory(32))))
                .endsWith(",x49,x50\n")
                .isEqualTo(Recipes.text(chain(50, LongChainTest::sqlStep).run(memory(128))));
    }

    @Test
    void columnsThatTheTableLeavesOutCostNothing() {
        assertThat(Recipes.text(chain(50, LongChainTest::sqlStep)
                        .step("last", "select a from s50")
                        .columns("a:string")
                        .run(memory(32))))
                .isEqualTo("a\nx\n");
    }

    @Test
    void castsThatChangeNothingCostNothing() {
        Recipes copies = chain(50, i -> Map.of("sql", "select *, a::varchar as c" + i + " from s" + (i - 1)));

        assertThat(Recipes.text(copies.run(memory(32)))).endsWith(",x,x\n");
    }

    @Test
    void whereTheNeedIsNotCertainDuckDbsErrorNamesTheChain() {
        assertThat(chain(50, LongChainTest::sqlStep)
                        .step("last", "from s50 order by a")
                        .refusal(memory(32))
                        .detail())
                .contains("OUT_OF_MEMORY_ERROR", "Merging steps saves that");
    }

    private static Map<String, Object> sqlStep(int i) {
        return Map.of("sql", "select *, a || " + i + " as c" + i + " from s" + (i - 1));
    }

    private static Recipes chain(int length, IntFunction<Map<String, Object>> step) {
        Recipes recipe = new Recipes().step("s0", "select unnest(['x']) as a");
        IntStream.rangeClosed(1, length).forEach(i -> recipe.step("s" + i, step.apply(i)));
        return recipe.columns(columns(length));
    }

    private static String columns(int added) {
        return "a:string"
                + IntStream.rangeClosed(1, added)
                        .mapToObj(i -> " c" + i + ":string")
                        .collect(joining());
    }

    private static RunOptions memory(long mebibytes) {
        return RunOptions.defaults().withLimits(Limits.defaults().withMemoryBytes(mebibytes << 20));
    }
}
