package io.github.cameltransform;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.BuildOptions;
import io.github.cameltransform.api.BuildReport;
import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Order, change detection and failure. */
class ModelBuildTest extends ProjectFixture {

    @Test
    void onlyWhatChangedIsRebuiltWithAllThatReadsIt() {
        write("project.yml", "sources: [{name: orders, path: drop/orders.csv, binding: typed}]");
        write("drop/orders.csv", "country,amount\nno,1.50\n");
        write("seeds/countries.csv", "code,name\nno,Norway\n");
        write(
                "macros/money.sql",
                "create macro twice(x) as plus(x, x);\n-- two\nCREATE OR REPLACE MACRO plus(a, b := 1) AS a + b;");
        model("clean.orders", "select country, twice(amount) as amount from landing.orders");
        String revenue = TABLE + "with countries as (from seeds.countries) select name || ' x' as name, amount"
                + " from clean.orders join countries on code = country";
        model("revenue", revenue);

        assertThat(build()).isEqualTo("clean.orders, landing.orders, public.revenue, seeds.countries");
        assertThat(rows("from public.revenue")).isEqualTo("Norway x,3.00");
        assertThat(build()).isEmpty();

        model(
                "revenue",
                "\r\n"
                        + revenue.replace(" = ", "=")
                                .replace(" from ", "\r\n\tfrom  ")
                                .replace("d=t", "d = t"));
        assertThat(build()).isEmpty();
        model("revenue", revenue.replace("' x'", "'  x'"));
        assertThat(build()).isEqualTo("public.revenue");
        write("drop/orders.csv", "country,amount\nno,2.50\n");
        assertThat(build()).isEqualTo("clean.orders, landing.orders, public.revenue");
        write("macros/money.sql", "create macro twice(x) as plus(x, x); create macro plus(a, b) as a * b");
        assertThat(build()).isEqualTo("clean.orders, public.revenue");
        assertThat(rows("select amount, plus(2, 3) from public.revenue")).isEqualTo("6.2500,6");
    }

    @Test
    void aTableOfAnotherProgramIsReadButNeverReplaced() throws SQLException {
        byHand("create schema raw; create table raw.t as select 1 as n; create table loose as select 5 as n");
        model("a.copy", TABLE + "from raw.t union all from loose");
        model("raw.u", TABLE + "select 1 as n");
        assertThat(build()).isEqualTo("a.copy, raw.u");
        assertThat(build()).isEmpty();

        byHand("update raw.t set n = 2; drop table raw.u; create view raw.v as select 7 as n");
        model("raw.v", "select 0 as n");
        assertThat(build(DEFAULTS.withFullRefresh())).isEqualTo("a.copy, raw.u, raw.v:failed");
        assertThat(rows("from a.copy union all from raw.v order by 1")).isEqualTo("2 5 7");
    }

    @Test
    void namedModelsBringTheirStaleUpstream() {
        model("a.one", TABLE + "select 1 as n");
        model("a.two", TABLE + "from a.one");
        model("a.three", TABLE + "from a.two");
        model("b.broken", "selec");

        assertThat(build(DEFAULTS.withModels(List.of("TWO")))).isEqualTo("a.one, a.two");
        assertThat(build(DEFAULTS.withModels(List.of("a.one")).withForce())).isEqualTo("a.one");
        assertThat(build(DEFAULTS.withModels(List.of("a.three")))).isEqualTo("a.three, a.two");
        assertThat(Recipes.errorOf(() -> build(DEFAULTS.withModels(List.of("a.tow"))))
                        .detail())
                .contains("The nearest is a.two");
    }

    @Test
    void dependsOnReplacesWhatTheQueryReads() {
        model("a.first", "-- depends_on: z.last\nselect 1 as n");
        model("z.last", "select 1 as n");
        assertThat(report(DEFAULTS).models())
                .extracting(BuildReport.Model::name)
                .containsExactly("z.last", "a.first");

        model("a.first", "@depends_on z.lost\nselect 1 as n");
        assertThat(failure().detail()).startsWith("transform/a/first.sql:1:").contains("z.lost");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                TABLE + "@assert n < 2\nselect 2 as n",
                "@assert(max(n) < 2 and row_count = 1)\nselect 2 as n",
                TABLE + "select 'x'::int as n",
                TABLE + "@col m: no such column\nselect 2 as n",
                TABLE + "select range as n from range(11)",
                "select nope",
                "@description(Net) -- of tax\n@assert abs(n) = abs(1)\nselect 2 as n",
                "-- asert: n < 2\nselect 2 as n",
                "@config schema=a materialized=table\nselect 2 as n",
                "from two",
                "@conifg materialized=table\nselect 2 as n",
                "select 2 as n; select 3"
            })
    void aFailedModelKeepsItsTableAndBlocksOnlyItsReaders(String faulty) {
        BuildOptions small =
                DEFAULTS.withLimits(Limits.defaults().withMaxRows(10)).withWorkers(2);
        model("a.one", TABLE + "select 1 as n");
        model("a.two", "from a.one");
        model("a.three", "from a.two");
        build();
        model("a.one", faulty);
        model("b.other", "select 3 as n");

        assertThat(build(small)).isEqualTo("a.one:failed, a.three:blocked, a.two:blocked, b.other");
        assertThat(build(small)).isEqualTo("a.one:failed, a.three:blocked, a.two:blocked");
        assertThat(rows("from a.three")).isEqualTo("1");
    }

    @Test
    void everyProblemComesAtOnceWithItsFileAndLine() {
        model("a.one", "@config materialized=tabel, colour=red\n\n@asert x\nselect 1,\n  random(), read_text('x')");
        model("a.two", "-- a comment\n@description Fine\nselect\n  nope");
        model("a.hen", "from a.egg");
        model("a.egg", "from a.hen");

        TransformError error = failure();

        assertThat(error.detail())
                .contains(
                        "transform/a/one.sql:1: materialized is tabel",
                        "transform/a/one.sql:1: colour is not",
                        "transform/a/one.sql:3: @asert is not a directive. The nearest is assert.",
                        "transform/a/one.sql:5: model a.one calls read_text",
                        "transform/a/two.sql:4: model a.two",
                        "a.egg -> a.hen -> a.egg");
        assertThat(Json.parse(error.toJson()).at("/report/models")).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "from read_csv('project.yml')",
                "from 'project.yml'",
                "from duckdb_tables",
                "from information_schema.tables",
                "from _store.a.b",
                "select current_setting('threads')",
                "with w as (delete from _transform.model_state returning *) from w",
                "@config schema=_transform\nselect 1",
                "@config materialized=incremental, incremental_filter=true) or (true\nselect 1",
                "@assert (from read_text('project.yml') select size) > 0\nselect 1"
            })
    void aModelIsConfined(String text) {
        model("a.one", text);

        assertThat(failure().code())
                .isIn(
                        ErrorCode.TRANSFORM_PLAN_INVALID,
                        ErrorCode.TRANSFORM_STATEMENT_NOT_SELECT,
                        ErrorCode.RUN_RECIPE_INVALID);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "drop table a.one",
                "create macro f() as 1; copy (select 1) to 'x'",
                "create macro f() as (from read_text('x') select size)",
                "create macro f() as table from query('select 1')",
                "create macro f(x := (select size from read_text('x'))) as x",
                "create macro upper(x) as x",
                "create macro f() as g(); create macro g() as f()"
            })
    void aMacroFileHoldsOnlyVettedMacros(String text) {
        write("macros/m.sql", "\n" + text);
        model("a.one", "select 1");

        assertThat(failure().detail()).startsWith("macros/m.sql:2:");
        assertThat(database()).doesNotExist();
    }

    @Test
    void aMacroMayReadAModel() {
        write("macros/m.sql", "create macro above(least int) as table select n from z.numbers where n > least");
        model("a.big", TABLE + "from above(1)");
        model("z.numbers", "select range as n from range(3)");
        assertThat(build()).isEqualTo("a.big, z.numbers");

        model("z.numbers", "select range as n from range(4)");
        assertThat(build()).isEqualTo("a.big, z.numbers");
        assertThat(rows("from a.big")).isEqualTo("2 3");
    }

    @Test
    void theThreeSpellingsMixAndBecomeComments() throws SQLException {
        model("a.one", """
                /* A header,
                   of two lines. */
                @config(
                  materialized = table,  -- kept
                  schema = "b"
                )
                -- description: It's (nearly) all
                @col(n: The customer's number)
                @assert "n > 1", severity=warn
                -- assert: accepted_values(n, [1, 2])
                @assert("no_nulls(n)")
                select 1 as n""");

        assertThat(report(DEFAULTS).models()).singleElement().satisfies(model -> {
            assertThat(model.rows()).hasValue(1);
            assertThat(model.warnings()).containsExactly("n > 1 is broken by 1 row");
        });
        byHand(
                "create table notes as select comment from duckdb_tables() union all select comment from duckdb_columns()");
        assertThat(rows("from notes where comment is not null order by 1"))
                .isEqualTo("It's (nearly) all The customer's number");
    }

    @Test
    void aDirectiveAfterTheQueryIsNotIgnored() {
        model("a.one", "select '\n-- assert: in text' as s\n-- assert: false");

        assertThat(failure().detail()).startsWith("transform/a/one.sql:3:");
    }

    @Test
    void aContractHoldsInEveryBuild() {
        model("a.one", TABLE + "select 1 as n, null::date as d");
        build();
        Function<String, String> under = terms -> {
            write("contracts/c.yml", "contracts:\n  - {name: c, model: a.one, " + terms + "}");
            return report(DEFAULTS)
                    .models()
                    .get(0)
                    .error()
                    .map(error -> error.code() + " " + error.line().orElseThrow())
                    .orElse("met");
        };

        assertThat(under.apply("columns: [{name: n, type: integer}, {name: D, type: DATE}]"))
                .isEqualTo("met");
        assertThat(under.apply("columns: [{name: n, type: int4}], assertions: [row_count = 1]"))
                .isEqualTo("met");
        assertThat(under.apply("columns: [{name: n, type: VARCHAR}]")).isEqualTo("TRANSFORM_COLUMN_TYPE_MISMATCH 2");
        assertThat(under.apply("columns: [{name: m}]")).isEqualTo("TRANSFORM_PLAN_INVALID 2");
        assertThat(under.apply("columns: [{name: d, nullable: false}]")).isEqualTo("TRANSFORM_CHECK_FAILED 2");
        assertThat(under.apply("severity: warn, columns: [{name: m}], assertions: [n > 1]"))
                .isEqualTo("met");
    }

    @Test
    void anEnvironmentChoosesTheDatabase() {
        write(
                "project.yml",
                "environments:\n  prod: {database: {path: out/a.duckdb}}\n  unset: {database: {path: '${NO_SUCH_VARIABLE}/x'}}");
        model("a.one", "select 1");

        assertThat(build(DEFAULTS.withEnvironment("prod"))).isEqualTo("a.one");
        assertThat(project.resolve("out/a.duckdb")).exists();
        assertThat(database()).doesNotExist();
        assertThat(Recipes.errorOf(() -> build(DEFAULTS.withEnvironment("unset")))
                        .detail())
                .contains("NO_SUCH_VARIABLE");
        assertThat(Recipes.errorOf(() -> build(DEFAULTS.withEnvironment("test")))
                        .detail())
                .contains("prod, unset");
    }

    @Test
    void aCheckFindsEverythingWithoutADatabaseAndAssertsOnOne() throws SQLException {
        write("seeds/s.csv", "k\n1\n");
        model("a.one", "select colour from seeds.s");
        model("a.two", "from a.absent");
        model("a.reader", "from a.one");
        model("a.three", TABLE + "@assert k > 0\n@assert unique(j)\nselect k, now() as t from seeds.s");

        CheckReport report = engine.check(project, DEFAULTS);

        assertThat(report.problems())
                .extracting(problem -> problem.detail().split(": ", 2)[0])
                .containsExactlyInAnyOrder("transform/a/one.sql:1", "transform/a/two.sql:1", "transform/a/three.sql:3");
        assertThat(report.unboundSteps()).containsExactly("a.reader");
        assertThat(report.warnings()).singleElement().asString().contains("three.sql:4", "clock");
        assertThat(database()).doesNotExist();

        model("a.three", TABLE + "@assert k > 0\nfrom seeds.s");
        build();
        byHand("update a.three set k = 0; create table a.absent as select 1; create table a.spare as select 1");
        model("a.one", "from a.spare");
        assertThat(engine.check(project, DEFAULTS).problems())
                .extracting(TransformError::code)
                .containsExactly(ErrorCode.TRANSFORM_CHECK_FAILED);
    }

    @Test
    void anyEditsAndBuildsLeaveWhatABuildFromNothingWould() throws IOException {
        Random random = new Random(11);
        int count = 6;
        IntFunction<String> body = i -> (random.nextBoolean() ? TABLE : "") + "select (sum(f(n)) + " + random.nextInt(3)
                + ")::bigint as n from ("
                + IntStream.rangeClosed(0, i)
                        .filter(other -> other == i || random.nextInt(3) == 0)
                        .mapToObj(other -> other == i ? "from seeds.s" : "from m.m" + other)
                        .collect(joining(" union all "))
                + ")";
        String everything = IntStream.range(0, count)
                .mapToObj(i -> "select " + i + ", n from m.m" + i)
                .collect(joining(" union all ", "", " order by 1"));
        write("project.yml", "environments: {fresh: {database: {path: fresh.duckdb}}}");
        write("seeds/s.csv", "n\n1\n");
        write("macros/f.sql", "create macro f(x) as x");
        IntStream.range(0, count).forEach(i -> model("m.m" + i, body.apply(i)));
        for (int round = 0; round < 8; round++) {
            for (int step = 0; step < 6; step++) {
                int i = random.nextInt(count);
                switch (random.nextInt(6)) {
                    case 0 -> write("seeds/s.csv", "n\n" + random.nextInt(3) + "\n");
                    case 1 -> write("macros/f.sql", "create macro f(x) as x + " + random.nextInt(2));
                    case 2 -> build(DEFAULTS.withModels(List.of("m" + i)));
                    case 3 -> {
                        model("m.m" + i, "@assert n < 0\n" + body.apply(i));
                        build();
                        model("m.m" + i, body.apply(i));
                    }
                    default -> model("m.m" + i, body.apply(i));
                }
            }
            engine.build(project, DEFAULTS.withWorkers(1 + round % 3));
            Files.deleteIfExists(project.resolve("fresh.duckdb"));
            engine.build(project, DEFAULTS.withEnvironment("fresh"));

            assertThat(Recipes.text(engine.execute(database(), everything, RunOptions.defaults())))
                    .isEqualTo(Recipes.text(
                            engine.execute(project.resolve("fresh.duckdb"), everything, RunOptions.defaults())));
        }
    }

    @Test
    void aSkippedViewGetsItsMacroBack() {
        write("macros/f.sql", "create macro f() as 1");
        model("a.view", "select f() as n");
        model("a.other", "select f() as n");
        build();
        write("macros/f.sql", "create macro f() as 2");
        build(DEFAULTS.withModels(List.of("other")));
        write("macros/f.sql", "create macro f() as 1");
        model("a.copy", TABLE + "from a.view");

        assertThat(build(DEFAULTS.withModels(List.of("copy")))).isEqualTo("a.copy");
        assertThat(rows("from a.copy")).isEqualTo("1");
    }

    @Test
    void aTimeoutNamesItsModelAndCarriesTheReport() {
        model("a.quick", "select 1 as n");
        build();
        model("a.slow", TABLE + "select max(hash(range)) from a.quick, range(1000000000000000)");
        model("a.then", "from a.slow");

        assertThat(build(DEFAULTS.withLimits(Limits.defaults().withTimeout(Duration.ofSeconds(2)))))
                .isEqualTo("a.slow:failed, a.then:blocked");
    }
}
