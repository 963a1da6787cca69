package io.github.cameltransform;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EarlyYearsTest {
    private static List<String> warnings(String sql, String columns, TableFormat format) {
        return Recipes.select(sql, columns)
                .run(RunOptions.defaults().withFormat(format))
                .runRecord()
                .warnings();
    }

    @ParameterizedTest
    @EnumSource
    void eachColumnWithAYearBefore100IsNamed(TableFormat format) {
        String sql = """
                select d::date as d, d::timestamptz as t, '0100-01-01'::date as "00", '0022-03-01' as text
                from (values ('22-03-01'), ('2022-03-01'), (null)) v(d)""";
        assertThat(warnings(sql, "d:date t:timestamp 00:date text:string", format))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("column d has a year before 100"),
                        second -> assertThat(second).startsWith("column t has a year before 100"));
    }

    @ParameterizedTest
    @ValueSource(ints = {-11, -10, -2, -1, 0, 1})
    void theDateMayStraddleTwoReadsOfTheCsv(int offset) {
        String sql = "select repeat('x', " + (65_536 - "a,d\n,".length() + offset) + ") as a, date '%s' as d";
        assertThat(warnings(sql.formatted("0099-01-01"), "a:string d:date", TableFormat.CSV))
                .hasSize(1);
        assertThat(warnings(sql.formatted("0900-01-01"), "a:string d:date", TableFormat.CSV))
                .isEmpty();
        assertThat(warnings(sql.formatted("2000-01-01"), "a:string d:date", TableFormat.CSV))
                .isEmpty();
    }

    @Test
    void aQueryWarnsToo() {
        assertThat(Recipes.ENGINE
                        .query(
                                RowQuery.of("select d::date as d from dual"),
                                SourceData.text("d\n22-03-01\n"),
                                RunOptions.defaults())
                        .runRecord()
                        .warnings())
                .anyMatch(warning -> warning.contains("year before 100"));
    }

    @Test
    void theCureGivesTheCentury() {
        var table = Recipes.select("select strptime('22-03-01', '%y-%m-%d')::date as d", "d:date")
                .run();
        assertThat(Recipes.text(table)).isEqualTo("d\n2022-03-01\n");
        assertThat(table.runRecord().warnings()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aTimestampWithoutAZoneWarnsThoughItsColumnIsText(TableFormat format, @TempDir Path directory) {
        String sql =
                "select d::timestamp as t, '0022-03-01' as text from (values ('22-03-01 10:00:00'), ('2022-03-01')) v(d)";
        RunOptions options = RunOptions.defaults().withFormat(format);
        try (TransformEngine engine = TransformEngine.create()) {
            for (Table table : List.of(
                    engine.query(
                            RowQuery.of("select d::timestamp as t from dual"),
                            SourceData.text("d\n0022-03-01\n"),
                            options),
                    engine.execute(directory.resolve("db.duckdb"), sql, options.withWrites()))) {
                assertThat(table.runRecord().warnings())
                        .singleElement()
                        .asString()
                        .startsWith("column t has a year before 100");
            }
        }
    }
}
