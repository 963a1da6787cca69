package io.github.cameltransform;

import static io.github.cameltransform.Recipes.ENGINE;
import static io.github.cameltransform.Recipes.select;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.tuple;

import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformError;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CheckTest {
    private static CheckReport check(Recipes recipe) {
        return ENGINE.check(recipe.recipe(), RunOptions.defaults());
    }

    @Test
    void reportsEveryIndependentProblemAndSkipsWhatDependsOnOne() {
        CheckReport report = check(new Recipes()
                .source("absent", "absent.csv")
                .step("clock", "select now(), random()")
                .step("typo", "select nope from range(1)")
                .step("after_typo", "select also_nope from typo")
                .step("typo2", "select lower(1, 2)")
                .step("last", "select 1 as a, 'x' as b")
                .columns("a:string b:integer c:date"));

        assertThat(report.problems())
                .extracting(
                        TransformError::code,
                        error -> error.step().or(error::source).orElseThrow())
                .containsExactly(
                        tuple(ErrorCode.TRANSFORM_PLAN_INVALID, "clock"),
                        tuple(ErrorCode.TRANSFORM_PLAN_INVALID, "clock"),
                        tuple(ErrorCode.TRANSFORM_SOURCE_INVALID, "absent"),
                        tuple(ErrorCode.RUN_EXECUTION_FAILED, "typo"),
                        tuple(ErrorCode.RUN_EXECUTION_FAILED, "typo2"),
                        tuple(ErrorCode.TRANSFORM_COLUMN_TYPE_MISMATCH, "last"),
                        tuple(ErrorCode.TRANSFORM_COLUMN_TYPE_MISMATCH, "last"),
                        tuple(ErrorCode.TRANSFORM_PLAN_INVALID, "last"));
        assertThat(report.unboundSteps()).containsExactly("after_typo");
    }

    @Test
    void reportsEveryMalformedMember() {
        CheckReport report = ENGINE.check(
                Recipe.of("sorces: []\ntransform: []\ntable: {columns: [{name: a}, 5]}"), RunOptions.defaults());
        assertThat(report.problems())
                .extracting(problem -> problem.detail().replaceAll(" .*", ""))
                .containsExactly("sorces", "transform", "table.columns[0]", "table.columns[1]");
    }

    @Test
    void anUnknownTypeHidesNoOtherColumn() {
        assertThat(check(select("select 1 as a, 1 as b", "a:int b:date")).problems())
                .extracting(problem -> problem.column().orElseThrow())
                .containsExactly("a", "b");
    }

    @Test
    void computesNoRow() {
        assertThat(check(select("select sum(('x' || i)::int)::bigint as n from range(100000000000) r(i)", "n:integer"))
                        .valid())
                .isTrue();
    }

    @Test
    void listedColumnsLetStepsBindWithoutData() {
        Recipe listed = select("select amount from t", "amount:decimal")
                .source(Map.of("name", "t", "columns", List.of("amount")))
                .recipe();
        assertThat(Recipes.errorOf(() -> ENGINE.vet(listed)).code())
                .isEqualTo(ErrorCode.TRANSFORM_COLUMN_TYPE_MISMATCH);

        CheckReport unlisted =
                check(select("select amount from t", "amount:decimal").source("t"));
        assertThat(unlisted.toJson()).isEqualTo("{\"valid\":true,\"problems\":[],\"unbound_steps\":[\"result\"]}");
    }

    @Test
    void vettingLooksAtNoSource() {
        assertThatCode(() -> ENGINE.vet(select("from t", "k:string")
                        .source("t", "not-yet-there.csv")
                        .recipe()))
                .doesNotThrowAnyException();
    }

    @Test
    void columnStepsAreVettedWithoutDataAndWaitForTheirColumns() {
        Recipes recipe = new Recipes()
                .source("t")
                .columns("k:string")
                .step("fewer", Map.of("dropColumns", Map.of("from", "t", "columns", List.of("x"))))
                .step("last", "from fewer");
        assertThat(ENGINE.check(recipe.recipe(), RunOptions.defaults()).unboundSteps())
                .containsExactly("fewer", "last");

        recipe.step(
                "typed",
                Map.of(
                        "castColumns",
                        Map.of("from", "last", "columns", List.of(Map.of("name", "k", "targetType", "text")))));
        assertThat(Recipes.errorOf(() -> ENGINE.vet(recipe.recipe())).reason()).contains("E-TYPE-001");
    }
}
