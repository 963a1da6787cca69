package io.github.cameltransform;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IncrementalModelTest extends ProjectFixture {
    private static final String FACTS = "select k, p, n from m.facts order by n, k";

    private void facts(String config) {
        model("m.facts", "@config materialized=incremental" + config + "\nselect k, p, n from seeds.batch");
    }

    private String load(String rows) {
        write("seeds/batch.csv", "k,p,n\n" + rows.replace(' ', '\n') + "\n");
        return build();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            , unique_key=k                                                                       | c,y,2 a,x,4 ,x,5 b,z,6
            , unique_key=[k, p], incremental_strategy=merge                                      | c,y,2 b,y,3 a,x,4 ,x,5 b,z,6
            , unique_key=k, p, incremental_filter=WHERE n > 4                                    | a,x,1 c,y,2 b,y,3 ,x,5 b,z,6
            , incremental_filter="n > (select max(n) + 1 from {this}) and k <> '{this}'"         | ,x,0 a,x,1 c,y,2 b,y,3 b,z,6
            , unique_key=k, incremental_strategy=append                                          | ,x,0 a,x,1 c,y,2 b,y,3 a,x,4 ,x,5 b,z,6
            , partition_by=p, incremental_filter=n = 5                                           | c,y,2 b,y,3 a,x,4 ,x,5
            , partition_by=p, unique_key=k, incremental_filter=n > 4                             | c,y,2 a,x,4 ,x,5 b,z,6
            """)
    void theFirstLoadIsWholeAndALaterOneFollowsTheStrategy(String config, String expected) {
        facts(config);
        load(",x,0 a,x,1 c,y,2 b,y,3");

        assertThat(load("a,x,4 ,x,5 b,z,6")).isEqualTo("m.facts, seeds.batch");
        assertThat(rows(FACTS)).isEqualTo(expected);
    }

    @Test
    void aMergeRefusesARepeatedKeyInAnyBatch() {
        facts(", unique_key=k, incremental_strategy=merge");
        assertThat(load(",x,1 ,x,2 a,x,3")).contains("m.facts:failed");
        load("a,x,1");
        assertThat(load("b,x,2 b,x,3")).contains("m.facts:failed");

        assertThat(failure().detail()).contains("repeats the unique_key k");
        assertThat(rows(FACTS)).isEqualTo("a,x,1");
    }

    @Test
    void anUnfilteredAppendRunsOnlyForNewData() {
        model("m.staged", TABLE + "from seeds.batch");
        String facts = "@config materialized=incremental\nfrom m.staged";
        model("m.facts", facts);
        load("a,x,1");

        assertThat(build(DEFAULTS.withForce())).isEqualTo("m.staged, seeds.batch");
        model("m.facts", facts + " where n > 0");
        model("m.staged", TABLE + "from seeds.batch where true");
        assertThat(build()).isEqualTo("m.staged");
        assertThat(load("b,x,2")).contains("m.facts");
        assertThat(rows(FACTS)).isEqualTo("a,x,1 b,x,2");
    }

    @Test
    void aFailedBatchLeavesNothingAndIsTriedAgain() {
        facts("\n@assert unique(n)");
        load("a,x,1");
        assertThat(load("b,x,1")).contains("m.facts:failed");
        assertThat(rows(FACTS)).isEqualTo("a,x,1");

        facts("");
        assertThat(build()).isEqualTo("m.facts");
        assertThat(rows(FACTS)).isEqualTo("a,x,1 b,x,1");
    }

    @Test
    void onlyAFullRefreshDiscardsRows() {
        String keyed = "@config materialized=incremental, unique_key=k\n";
        facts(", unique_key=k");
        load("a,x,1");
        model("m.facts", keyed + "select 'new' as more, * from seeds.batch");
        load("b,x,2");
        assertThat(rows("from m.facts order by n")).isEqualTo("a,x,1, b,x,2,new");

        for (String lossy : List.of(
                keyed + "from seeds.batch",
                keyed + "select 1 as more, * from seeds.batch",
                TABLE + "from seeds.batch",
                "from seeds.batch")) {
            model("m.facts", lossy);
            assertThat(failure().detail()).contains("--full-refresh");
            assertThat(engine.check(project, DEFAULTS).toJson()).contains("--full-refresh");
        }
        assertThat(rows("select count(*) from m.facts")).isEqualTo("2");
        assertThat(build(DEFAULTS.withFullRefresh())).isEqualTo("m.facts");
        assertThat(rows(FACTS)).isEqualTo("b,x,2");
    }

    @Test
    void aStampedOrWidenedUpstreamIsNoNewData() {
        write("seeds/known.csv", "k\na\n");
        model("m.staged", TABLE + "select *, now() as loaded_at from seeds.batch");
        model("m.facts", "@config materialized=incremental\n@assert k in (from seeds.known)\nfrom m.staged");
        load("a,x,1");

        build(DEFAULTS.withForce());
        write("seeds/known.csv", "k\na\nb\n");
        model("m.staged", "select *, now() as loaded_at, 1 as more from seeds.batch");

        assertThat(build()).isEqualTo("m.facts, m.staged, seeds.known");
        assertThat(rows("select k, more from m.facts")).isEqualTo("a,");
    }

    @Test
    void newDataIsAppendedThoughAnEditComesWithIt() {
        facts(", incremental_filter=n > 0");
        load("a,x,1");
        model("m.facts", "@config materialized=incremental\nfrom m.stagde");
        assertThat(load("b,x,2")).contains("m.facts:failed");

        model("m.staged", "from seeds.batch");
        model("m.facts", "@config materialized=incremental\nfrom m.staged");
        build();
        model("m.staged", "select k, p, n + 1 as n from seeds.batch");
        build();

        assertThat(rows(FACTS)).isEqualTo("a,x,1 b,x,2 b,x,3");
    }

    @Test
    void aBatchWithoutValuesHasNoTypeToClashAndABadFilterFailsAtOnce() {
        facts(", unique_key=n, incremental_filter=nope > 0");
        assertThat(load("a,x,1")).contains("m.facts:failed");
        facts(", unique_key=n");
        build();

        assertThat(List.of(load(""), load("b,x,"))).containsOnly("m.facts, seeds.batch");
        assertThat(rows(FACTS)).isEqualTo("a,x,1 b,x,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", unique_key=k", ", unique_key=k, incremental_strategy=merge", ", partition_by=p"})
    void aModelThatBeganEmptyLoadsAsAtFirstAndTakesItsTypesThen(String config) {
        facts(config + ", incremental_filter=n > (select max(n) from {this})");
        write("seeds/batch.csv", "k,p,n\n");
        assertThat(build()).isEqualTo("m.facts, seeds.batch");

        load("a,x,9");
        load("old,y,2 b,z,10");

        assertThat(rows(FACTS)).isEqualTo("a,x,9 b,z,10");
    }

    @Test
    void anEditFillsAnEmptyUnfilteredAppend() {
        model("m.facts", "@config materialized=incremental\nfrom seeds.batch where false");
        load("a,x,1");
        facts("");

        build();

        assertThat(rows(FACTS)).isEqualTo("a,x,1");
    }

    @Test
    void aWatermarkThatIsNullIsAWarningWithACure() {
        String select = ")\nselect k, p, n::int as n from seeds.batch";
        String config = "@config materialized=incremental, incremental_filter=n > (select %s from {this}" + select;
        model("m.facts", config.formatted("max(n)"));
        load("a,x,");
        write("seeds/batch.csv", "k,p,n\nb,x,5\n");

        assertThat(warnings()).singleElement().asString().contains("incremental_filter is NULL for 1 of", "coalesce");

        model("m.facts", config.formatted("coalesce(max(n), 0)"));
        assertThat(warnings()).isEmpty();
        assertThat(rows(FACTS)).isEqualTo("b,x,5 a,x,");
        write("seeds/batch.csv", "k,p,n\nold,x,4\n");
        assertThat(warnings())
                .as("a batch that is empty because nothing is new")
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        materialized=table, unique_key=k                                      | unique_key
        incremental_filter=k > 0                                              | incremental_filter
        materialized=view, partition_by=k                                     | partition_by
        materialized=table, incremental_strategy=append                       | incremental_strategy
        materialized=incremental, incremental_strategy=append, unique_key=k   | unique_key
        materialized=incremental, incremental_strategy=delete+insert          | incremental_strategy
        """)
    void aKeyThatDoesNothingIsAWarningOfEveryBuildAndCheck(String config, String key) {
        model("m.idle", "@config " + config + "\nselect 1 as k");
        model("m.sound", "@config materialized=incremental, unique_key=k, partition_by=k\nselect 1 as k");

        for (List<String> warnings :
                List.of(warnings(), warnings(), engine.check(project, DEFAULTS).warnings())) {
            assertThat(warnings).singleElement().asString().contains(key + " has no effect");
        }
    }

    private List<String> warnings() {
        return engine.build(project, DEFAULTS).models().stream()
                .flatMap(model -> model.warnings().stream())
                .toList();
    }
}
