package io.github.cameltransform;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProjectTestsTest extends ProjectFixture {
    @BeforeEach
    void aProject() {
        write(
                "project.yml",
                "database: {path: '${NOT_SET}/w.duckdb'}\nsources: [{name: orders, path: orders.csv, binding: typed}]");
        write("seeds/rates.csv", "code,rate\nEUR,1.00\nUSD,0.50\n");
        write("macros/m.sql", "create macro euros(amount, rate) as (amount * rate)::decimal(9,2)");
        model(
                "clean.orders",
                "select id, day, euros(amount, rate) as eur from landing.orders join seeds.rates using (code)");
        model("marts.daily", """
                @config materialized=incremental, unique_key=day
                @assert row_count > 100
                select day + 1 as day, sum(eur) as eur, list(id order by id) as ids, max(day)::timestamp as latest
                from clean.orders group by all
                """);
        model("marts.events", "select year(at_time) as y from raw.events");
    }

    @Test
    void aTestNeedsNoDatabaseAndNoFileThatItGives() {
        write("tests/all.yml", """
                tests:
                  - name: through the models between, with the real seed
                    model: daily
                    given: {landing.orders: [{id: 1, day: 2024-03-01, amount: 3, code: USD}]}
                    expect: [{day: 2024-03-02, eur: 1.5, ids: [1], latest: "2024-03-01 00:00:00"}]
                  - name: a model given
                    model: marts.daily
                    given: {clean.orders: [{id: 1, day: 2024-03-01, eur: 1}, {id: 2, day: 2024-03-01, eur: 2}]}
                    expect: [{eur: 4}]
                  - {name: a table of the database, model: events, given: {events: [{at_time: 2024-03-01 10:00:00}]}, expect: [{y: 2024}]}
                  - {name: not given, model: events, expect: []}
                """);

        assertThat(engine.test(project, DEFAULTS).toString())
                .containsSubsequence(
                        "ok    marts.daily: through",
                        "FAIL  marts.daily: a model given",
                        "-  4\n",
                        "+  3\n",
                        "ok    marts.events: a table",
                        "tests/all.yml:11: the test needs raw.events",
                        "2 passed, 2 failed");
        assertThat(project).isDirectoryNotContaining("glob:**.duckdb*");
    }

    @Test
    void givenRowsTakeTheTypesAndColumnsOfABuild() {
        write("orders.csv", "id,day,amount,code\n1,2024-01-01,1.5,EUR\n");
        write("tests/all.yml", """
                tests:
                  - {name: left out, model: daily, given: {clean.orders: [{eur: 2}]}, expect: [{day: null, eur: 2}]}
                  - {name: no rows, model: daily, given: {landing.orders: []}, expect: []}
                  - {name: finer, model: daily, given: {landing.orders: [{amount: 1.25, code: EUR}]}, expect: [{eur: 1.25}]}
                  - {name: never rounded, model: daily, given: {clean.orders: [{eur: 1.234}]}, expect: [{eur: 1.23}]}
                  - {name: misspelt, model: daily, given: {clean.orders: [{euro: 1}]}, expect: []}
                  - {name: no date, model: daily, given: {landing.orders: [{day: hello}]}, expect: []}
                  - {name: no number, model: daily, given: {landing.orders: [{id: hello}]}, expect: []}
                  - name: text stays text
                    model: daily
                    given:
                      landing.orders: [{amount: 2, code: "1.5"}, {amount: 4, code: "1.25"}]
                      rates: [{code: "1.5", rate: 1}, {code: x, rate: ""}]
                    expect: [{eur: 2}]
                  - {name: of another model, model: events, expect: []}
                """);

        assertThat(engine.test(project, DEFAULTS.withModels(List.of("daily"))).toString())
                .containsSubsequence(
                        "would round 1.234",
                        "given names euro",
                        "FAIL  marts.daily: no date",
                        "FAIL  marts.daily: no number",
                        "4 passed, 4 failed");
    }

    @Test
    void whatCannotBeRunIsNoPass() {
        assertThat(refusal()).contains("has no tests");
        Map.of(
                        "model: dialy", "has no model dialy",
                        "model: rates", "is data",
                        "model: daily, given: {raw.events: []}", "does not read",
                        "model: daily, given: {orders: []}", "Give its schema",
                        "model: daily, given: {clean.orders: [], rates: []}", "would not count")
                .forEach((members, cause) -> {
                    write("tests/t.yml", "tests: [{name: t, expect: [], " + members + "}]");
                    assertThat(refusal()).contains("tests/t.yml:1", cause);
                });
    }

    private String refusal() {
        return Recipes.errorOf(() -> engine.test(project, DEFAULTS)).detail();
    }
}
