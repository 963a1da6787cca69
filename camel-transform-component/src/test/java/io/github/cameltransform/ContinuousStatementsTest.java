package io.github.cameltransform;

import static io.github.cameltransform.Recipes.errorOf;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.ChangeBatch;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformStatus;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ContinuousStatementsTest extends ProjectFixture {
    private static final RunOptions WRITING = RunOptions.defaults().withWrites();
    private static final String TABLES = """
            CREATE TABLE ticks (s String, p Int64) SETTINGS storage_policy = 'default';
            CREATE TABLE quotes (s String, p Int64, PRIMARY KEY (s)) SETTINGS mode = 'keyed';
            CREATE TABLE dear (s String PRIMARY KEY, p Int64);""";
    private static final String FOLLOW = "CREATE TRANSFORM follow INTO quotes AS SELECT s, p FROM ticks;";
    private static final String STATE =
            "SELECT state, reflected_position, lag, rows_emitted FROM system.transforms ORDER BY name";

    private String sql(String statements) {
        return rows(statements, WRITING);
    }

    private long insert(String table, SourceData data) {
        return engine.insert(database(), table, data, RunOptions.defaults());
    }

    private String changes(String table, int most) {
        Optional<ChangeBatch> batch = engine.changes(database(), table, "reader", most, Limits.defaults());
        batch.ifPresent(ChangeBatch::acknowledge);
        return batch.stream()
                .flatMap(found -> found.rows().stream())
                .map(row -> row.values().toString())
                .collect(joining());
    }

    @Test
    void eachRefusedBodyNamesItsCause() {
        sql(TABLES + FOLLOW + "CREATE TABLE small (s String PRIMARY KEY, p Int8)");
        """
        dear AS SELECT t.s, t.p FROM ticks t, quotes | a join
        dear AS SELECT s, p FROM (FROM ticks) | derived table
        dear AS WITH w AS (FROM ticks) SELECT s, p FROM w | CTE
        dear AS SELECT s, p FROM ticks UNION SELECT s, p FROM quotes | set operation
        dear AS SELECT 'a' AS s, max(p) AS p FROM ticks | aggregate max
        dear AS SELECT s, p FROM ticks GROUP BY ALL | GROUP BY
        dear AS SELECT s, p FROM ticks GROUP BY s, p HAVING p > 0 | HAVING
        dear AS SELECT s, row_number() OVER () AS p FROM ticks | window
        dear AS SELECT s, p FROM ticks ORDER BY s | ORDER BY
        dear AS SELECT s, p FROM ticks OFFSET 1 | OFFSET
        dear AS SELECT DISTINCT s, p FROM ticks | DISTINCT
        dear AS SELECT s, p FROM ticks WHERE s IN (SELECT s FROM quotes) | subquery
        dear AS SELECT s, unnest([p]) AS p FROM ticks | unnest
        dear AS SELECT s, p FROM ticks FOR SYSTEM_TIME AS OF now() | temporal
        dear AS SELECT s, p FROM HISTORICAL ticks | HISTORICAL
        dear AS SELECT s, p FROM ticks HISTORICAL | HISTORICAL
        dear AS SELECT t::varchar AS s FROM ticks t | whole row
        dear AS SELECT s, epoch_ms(now()) AS p FROM ticks | now
        dear AS SELECT s, p FROM absent | absent
        dear AS SELECT s, p, 1 AS more FROM ticks | more
        dear AS SELECT p FROM ticks | key
        dear AS SELECT s, p / 2 AS p FROM ticks | p as DOUBLE, which may not fit the BIGINT
        small AS SELECT s, p FROM ticks | p as BIGINT, which may not fit the TINYINT
        absent AS SELECT s, p FROM ticks | absent
        ticks AS SELECT s, p FROM quotes | not keyed
        dear AS SELECT s, p FROM ticks SETTINGS start = 'earliest' | earliest
        dear AS SELECT s, p FROM ticks SETTINGS start = 'latest', speed = 1 | speed
        """.lines().map(line -> line.split(" \\| ", -1)).forEach(parts -> {
            TransformError error = errorOf(() -> sql("CREATE TRANSFORM t INTO " + parts[0]));
            assertThat(error.code()).as(error.detail()).isEqualTo(ErrorCode.TRANSFORM_PLAN_INVALID);
            assertThat(error.detail()).as(parts[0]).contains(parts[1]);
        });
        assertThat(errorOf(() -> sql(FOLLOW)).detail()).contains("in use");
        assertThat(errorOf(() -> sql("CREATE TRANSFORM t INTO dear AS SELECT * FROM dear"))
                        .code())
                .isEqualTo(ErrorCode.TRANSFORM_DEPENDENCY_CYCLE);
        assertThat(sql("SHOW TRANSFORMS")).isEqualTo("follow,ticks,quotes,running");
    }

    @Test
    void nothingRunsUnlessAllParsesAndThenEachCommitsByItself() {
        sql(TABLES);
        for (String refused : List.of(
                "UPDATE quotes SET p = 1",
                "COPY ticks TO 'x.csv'",
                "CREATE TABLE t AS SELECT 1",
                "CREATE TABLE t (n Int64 DEFAULT 1)",
                "CREATE TABLE t (n Int64) SETTINGS mode = 'keyed'",
                "CREATE TABLE t (_op String)",
                "DELETE FROM _transform.continuous",
                "DROP TABLE \"_TRANSFORM\".format",
                "INSERT INTO system.transforms VALUES (1)",
                "INSERT INTO ticks FROM read_csv('x.csv')",
                "INSERT INTO ticks VALUES ('a', 1) RETURNING *",
                "DELETE FROM quotes WHERE true) OR (true")) {
            assertThat(errorOf(() -> sql("INSERT INTO ticks VALUES ('lost', 0); " + refused))
                            .detail())
                    .as(refused)
                    .startsWith("statement 2 ");
        }
        assertThat(errorOf(
                                () -> sql(
                                        "INSERT INTO ticks VALUES ('a;b', 1); INSERT INTO ticks VALUES ('c', 2), ('d', 'x'); DROP TABLE ticks"))
                        .detail())
                .startsWith("statement 2");
        assertThat(errorOf(() -> sql("INSERT INTO quotes VALUES ('a', 1), (null, 2)"))
                        .reason())
                .contains("CONSTRAINT_ERROR");
        assertThat(errorOf(() -> sql("DELETE FROM ticks")).detail()).contains("only appends");
        assertThat(errorOf(() -> rows("DROP TABLE ticks")).detail()).contains("allowWrites");

        assertThat(rows("FROM ticks UNION ALL FROM quotes")).isEqualTo("a;b,1");
    }

    @Test
    void typesAndNamesAreAsWritten() {
        sql(
                "create table if not exists raw.\"A \"\"b\" (a Int8, b int8, c UInt64 not null, d Float32, e Float64, f Bool, g DateTime, h decimal(9, 2)[]);"
                        + "insert into raw.\"a \"\"B\" (c) values (18446744073709551615), (1.0::double)");

        assertThat(sql("select typeof(columns(* exclude (h))), c as value from raw.\"A \"\"b\" limit 1"))
                .isEqualTo("TINYINT,BIGINT,UBIGINT,FLOAT,DOUBLE,BOOLEAN,TIMESTAMP,18446744073709551615");
    }

    @Test
    void showCreateGivesTextThatCreatesItAgain() {
        sql(TABLES + "INSERT INTO ticks VALUES ('it''s', 2); CREATE TRANSFORM \"my one\" INTO dear AS -- why\n"
                + "select t.* replace (p * 2 as p) from main.ticks t where s = 'it''s' -- end");
        String text = (String) Recipes.rows(engine.execute(database(), "SHOW CREATE TRANSFORM \"MY ONE\"", WRITING))
                .get(0)
                .get(0);

        assertThat(errorOf(() -> sql("DROP TABLE ticks")).detail()).contains("my one");
        assertThat(sql("DROP TRANSFORM \"my one\"; DELETE FROM dear; " + text + "; FROM dear"))
                .isEqualTo("it's,4");
    }

    @Test
    void aFailedTransformStandsJustBeforeItsBadRow() {
        sql(TABLES + FOLLOW + "CREATE TRANSFORM parse INTO dear AS SELECT s, s::bigint AS p FROM ticks WHERE p > 0;"
                + "INSERT INTO ticks VALUES ('1', 1), ('filtered', 0), ('2', 1), ('bad', 1), ('3', 1)");

        assertThat(sql("ALTER TRANSFORM parse RESUME;" + STATE)).isEqualTo("running,5,0,5 failed,3,2,2");
        assertThat(sql("SELECT p FROM dear ORDER BY p")).isEqualTo("1 2");
        assertThat(engine.transforms())
                .flatMap(status -> status.lastError().stream().toList())
                .singleElement()
                .asString()
                .contains("'bad'");
    }

    @Test
    void anEngineSeesAFailureThatAnotherCaused() {
        sql(TABLES + "CREATE TRANSFORM parse INTO dear AS SELECT s, s::bigint AS p FROM ticks");

        try (TransformEngine other = TransformEngine.create()) {
            other.execute(database(), "INSERT INTO ticks VALUES ('bad', 1)", WRITING);
        }

        assertThat(engine.transforms())
                .extracting(TransformStatus::state)
                .containsExactly(TransformStatus.State.FAILED);
    }

    @Test
    void aSubscriberGetsTheRowsAndThenEveryChangeAndNoHistoryIsLeft() {
        sql(
                TABLES
                        + "CREATE TRANSFORM high INTO dear AS SELECT q.s, p FROM quotes q WHERE p > 10; INSERT INTO quotes VALUES ('a', 11), ('b', 12)");
        assertThat(changes("dear", 1)).isEqualTo("[a, 11, upsert]");
        sql(
                "INSERT INTO quotes VALUES ('never', 1), ('a', 1), ('a', 2), ('c', 13), ('c', 3); DELETE FROM quotes WHERE s = 'b'");
        assertThat(engine.changes(database(), "dear", "reader", 9, Limits.defaults()))
                .as("a batch that is not acknowledged")
                .isPresent();

        assertThat(changes("dear", 9)).isEqualTo("[b, 12, upsert]");
        assertThat(changes("dear", 9)).isEqualTo("[a, null, delete][c, 13, upsert][c, null, delete][b, null, delete]");
        assertThat(changes("dear", 9)).isEmpty();
        sql("INSERT INTO quotes VALUES ('d', 14); DROP SUBSCRIBER reader ON dear");
        assertThat(
                        sql(
                                "SELECT count(*) FROM (FROM _transform.\"log main:dear\" UNION ALL FROM _transform.\"log main:quotes\")"))
                .isEqualTo("0");
    }

    @Test
    void aLateAcknowledgementSkipsNothingOfANewTableOfTheSameName() {
        String create = "CREATE TABLE t (n Int64); INSERT INTO t VALUES ";
        sql(create + "(1)");
        ChangeBatch late =
                engine.changes(database(), "t", "reader", 9, Limits.defaults()).orElseThrow();
        sql("DROP TABLE t; " + create + "(2)");
        assertThat(engine.changes(database(), "t", "reader", 9, Limits.defaults()))
                .isPresent();

        late.acknowledge();

        assertThat(changes("t", 9)).isEqualTo("[2, upsert]");
    }

    @Test
    void dataGoesInByNameAndIsNeverRounded() {
        sql("CREATE TABLE t (code String, n Int32, d decimal(9,2), tags String[])");
        insert("t", SourceData.text("N,code,d\n1,007,1.500\n"));
        insert("t", SourceData.text("{\"tags\": [\"a,b\"], \"n\": 2.0}").withFileName("x.json"));
        insert("t", SourceData.rows(List.of(Map.of("code", 3, "d", 0.1), Map.of("code", "x"))));
        insert("t", SourceData.rows(Recipes.select("select 5 as n", "n:integer").run()));
        for (SourceData bad : List.of(
                SourceData.text("n\n1\n1.5\n"),
                SourceData.text("d\n1.239\n"),
                SourceData.text("n\n15e-1\n"),
                SourceData.text("n,colour\n1,red\n"),
                SourceData.rows(List.of(Map.of("n", 1), Map.of("n", 2.5))))) {
            assertThat(errorOf(() -> insert("t", bad)).code())
                    .isIn(ErrorCode.RUN_EXECUTION_FAILED, ErrorCode.TRANSFORM_SOURCE_INVALID);
        }

        assertThat(sql("SELECT code, n, d, len(tags) FROM t")).isEqualTo("007,1,1.50, ,2,,1 3,,0.10, x,,, ,5,,");
    }

    @Test
    void aModelReadsAWrittenTableAndNeverReplacesOne() {
        model("a.total", TABLE + "select count(*) as n from ticks");
        sql(TABLES);
        build();
        sql("INSERT INTO ticks VALUES ('a', 1)");
        assertThat(build()).isEqualTo("a.total");

        sql("DROP TABLE a.total; CREATE TABLE a.total (mine String)");
        assertThat(build(DEFAULTS.withForce())).isEqualTo("a.total:failed");
    }

    @Test
    void aRowLeavesATargetWhoseKeyHoldsMoreThanTheSources() {
        sql(TABLES
                + "CREATE TABLE wide (s String, p Int64, PRIMARY KEY (p, s)); CREATE TRANSFORM w INTO wide AS SELECT s.s, s.p FROM quotes s WHERE p > 0;"
                + "INSERT INTO quotes VALUES ('a', 1), ('b', 1), ('c', 1), ('d', 1)");

        assertThat(
                        sql(
                                "INSERT INTO quotes VALUES ('a', 2), ('a', 3), ('b', 0), ('d', 1); DELETE FROM quotes WHERE s = 'c'; FROM wide ORDER BY s"))
                .isEqualTo("a,3 d,1");
    }

    @Test
    void aBatchLosesNothingWithoutAWord() {
        sql("CREATE TABLE t (k String PRIMARY KEY, ts DateTime NOT NULL, d Date)");
        insert("t", SourceData.text("k,ts,d\na,2024-01-01T10:00:00+05:00,2024-01-01\n"));
        for (String bad :
                List.of("{\"k\": \"b\"}", "k,ts,d\nb,2024-01-01,2024-01-01 23:30:00", "k,ts\nb,\nb,2024-01-01")) {
            assertThat(errorOf(() -> insert("t", SourceData.text(bad))).retryable())
                    .isFalse();
        }

        assertThat(sql("FROM t")).isEqualTo("a,2024-01-01T05:00:00,2024-01-01");
    }

    @Test
    void keysFoundThroughTheIndexAndByAScanGiveTheSameRows() {
        sql(
                TABLES
                        + "CREATE TRANSFORM high INTO dear AS SELECT s, p FROM quotes WHERE p > 0; INSERT INTO quotes SELECT i, 1 FROM range(30000) t(i)");

        for (int keys : List.of(100, 1000)) {
            sql("INSERT INTO quotes SELECT i * 7, i % 2 * 2 FROM range(" + keys + ") t(i)");
            assertThat(sql("SELECT count(*), sum(p) FROM dear")).isEqualTo((30000 - keys / 2) + ",30000");
        }
    }

    @Test
    void theLastChangeOfAKeyWinsWithItsNullsAlsoInATableOfKeysAlone() {
        sql(TABLES + "CREATE TABLE seen (s String PRIMARY KEY); CREATE TRANSFORM t INTO seen AS SELECT s FROM quotes");

        assertThat(
                        sql(
                                "INSERT INTO quotes VALUES ('a', 1), ('a', null), ('b', 1); INSERT INTO quotes VALUES ('b', 2); FROM quotes ORDER BY s"))
                .isEqualTo("a, b,2");
        assertThat(sql("DELETE FROM quotes WHERE s = 'a'; FROM seen")).isEqualTo("b");
    }

    @Test
    void theWriteAheadLogIsEmptiedOnceItIsLarge() {
        File log = new File(database() + ".wal");
        String tenMegabytes = "INSERT INTO ticks SELECT repeat(md5(i::varchar), 32), i FROM range(10000) t(i)";

        sql(TABLES + tenMegabytes);
        assertThat(log.length()).isGreaterThan(10_000_000);
        sql(tenMegabytes);
        assertThat(log.length()).isLessThan(1000);
    }

    @Test
    void aKeyedTableReplacesValuesThatHaveParts() {
        sql(
                "CREATE TABLE t (k String PRIMARY KEY, s struct(a int), a int[2], u union(n int), l int[]); INSERT INTO t VALUES ('k', {a: 1}, [1, 1], 1, [1])");

        assertThat(
                        sql(
                                "INSERT INTO t VALUES ('k', {a: 2}, [2, 2], 2, [2]); SELECT s.a, a[2] AS b, u.n, l[1] AS c FROM t"))
                .isEqualTo("2,2,2,2");
    }
}
