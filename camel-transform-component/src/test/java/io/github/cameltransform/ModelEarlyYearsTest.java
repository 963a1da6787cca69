package io.github.cameltransform;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelEarlyYearsTest extends ProjectFixture {
    @ParameterizedTest
    @ValueSource(strings = {"table", "incremental"})
    void eachColumnWithAYearBefore100IsNamed(String kind) {
        model("a.days", "@config materialized=" + kind + """

                select d::date as "the ""%s"" day", d::timestamp as t, d::timestamptz as z, d::timestamp_s as s, d::timestamp_ms as ms,
                  date '0100-01-01' as later, date '-infinity' as ever, '2022-03-01'::timestamp_ns as ns, null::date as none, d as text
                from (values ('22-03-01'), ('2022-03-01'), (null)) v(d)""");

        assertThat(warnings())
                .map(warning -> warning.replaceFirst("column (.*) has a year before 100.*", "$1"))
                .containsExactly("the \"%s\" day", "t", "z", "s", "ms");
    }

    @Test
    void theWordsAreThoseOfARecipeAndTheCureWorks() {
        String query = "select '22-03-01'::date as d";
        model("a.days", TABLE + query);
        assertThat(warnings())
                .hasSize(1)
                .isEqualTo(Recipes.select(query, "d:date").run().runRecord().warnings());

        model("a.days", TABLE + "select strptime('22-03-01', '%y-%m-%d')::date as d");
        assertThat(warnings()).isEmpty();
    }

    @Test
    void anIncrementalModelWarnsUntilTheRowIsReplaced() {
        String merge = "@config materialized=incremental, unique_key=k\nselect 1 as k, '%s'::date as d";
        for (String day : List.of("2022-03-01", "22-03-02", "2022-03-02")) {
            model("a.days", merge.formatted(day));
            assertThat(warnings()).hasSize(day.startsWith("22") ? 1 : 0);
        }
    }

    private List<String> warnings() {
        return engine.build(project, DEFAULTS).models().get(0).warnings();
    }
}
