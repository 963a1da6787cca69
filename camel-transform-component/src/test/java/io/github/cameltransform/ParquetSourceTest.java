package io.github.cameltransform;

import static io.github.cameltransform.Recipes.bytes;
import static io.github.cameltransform.Recipes.select;
import static io.github.cameltransform.Recipes.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetSourceTest {
    private static final byte[] WHOLE = bytes(
            select("select i as n, 'v' || i % 7 as v, i / 4 as x from range(60) r(i)", "n:integer v:string x:float")
                    .run(RunOptions.defaults().withFormat(TableFormat.PARQUET)));
    private static final Recipes ALL =
            select("from t", "n:string v:string x:string").source("t");

    private static RunOptions with(byte[] bytes) {
        return RunOptions.defaults().withData(SourceData.bytes(bytes).withFileName("t.parquet"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"empty", "cut", "footer", "page"})
    void damageIsTheSourcesFaultAndAWholeCopyCuresIt(String damage) {
        TransformError error = ALL.refusal(with(damaged(damage)));

        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        assertThat(error.detail())
                .startsWith("source t ")
                .contains("cut short or damaged", "whole copy")
                .doesNotContain("/", "…", "format");
        assertThat(Recipes.rows(ALL.run(with(WHOLE)))).hasSize(60);
    }

    @Test
    void damageThatOnlyACheckMeetsIsTheSourcesFault() {
        Recipes recipe = select("select distinct v from t", "v:string")
                .source("t")
                .member("checks", List.of(Map.of("assert", "v not in (select n from t)")));

        assertThat(recipe.refusal(with(damaged("page"))).detail())
                .startsWith("source t ")
                .contains("damaged");
    }

    @Test
    void anotherFormatUnderTheNameIsCuredByStatingIt() {
        RunOptions csv = with("n,v,x\n1,a,2\n".getBytes(UTF_8));

        assertThat(ALL.refusal(csv).detail()).contains("state its format", "inputFormat");
        assertThat(text(ALL.run(csv.withInputFormat(InputFormat.CSV)))).isEqualTo("n,v,x\n1,a,2\n");
    }

    /** The sample has x = 1, NaN, 2, and statistics from 1 to 2, as pyarrow writes them. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select id from t where x > 100
            select id from t where x >= 3 or x < 0
            select id from t where x not between 1 and 2
            select id from t order by x desc limit 1
            select id from t where x = (select max(x) from t)
            """)
    void nanIsSeenThoughStatisticsLeaveItOut(String sql) throws IOException {
        Recipes recipe = select(sql, "id:integer").source(Map.of("name", "t", "binding", "typed"));

        assertThat(Recipes.rows(recipe.run(with(Files.readAllBytes(Path.of("src/test/resources/nan.parquet"))))))
                .containsExactly(List.of(2L));
    }

    private static byte[] damaged(String damage) {
        byte[] file = WHOLE.clone();
        switch (damage) {
            case "empty" -> file = new byte[0];
            case "cut" -> file = Arrays.copyOf(file, file.length / 2);
            case "footer" -> Arrays.fill(file, file.length - 200, file.length - 8, (byte) 0xFF);
            default -> Arrays.fill(file, 4, 40, (byte) 0xFF);
        }
        return file;
    }
}
