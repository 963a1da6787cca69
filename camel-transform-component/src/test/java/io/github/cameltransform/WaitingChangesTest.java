package io.github.cameltransform;

import static io.github.cameltransform.ContinuousScript.WRITES;
import static io.github.cameltransform.Recipes.errorOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.internal.warehouse.continuous.UnmergedChanges;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A large keyed table's changes wait in its log, within bounds, and nobody who reads it can tell. */
class WaitingChangesTest extends LargeTableFixture {
    private static final String CHANGED = "SELECT k, v FROM big WHERE v <> 'old' ORDER BY k";

    @Test
    void changesWaitUntilTheyAreATenthOfTheRows() throws Exception {
        insert(0, 999, "new");
        assertThat(afterACrash("SELECT count(*) FROM big WHERE v = 'new'")).isEqualTo("0");

        insert(999, 1000, "new");
        assertThat(afterACrash("SELECT count(*) FROM big WHERE v = 'new'")).isEqualTo("1000");
        assertThat(afterACrash("SELECT count(*) FROM _transform.\"log main:big\""))
                .isEqualTo("0");
    }

    @Test
    void noMoreThanAHundredThousandWait() {
        reopenWith(1L << 30);
        sql("INSERT INTO big SELECT i, 'old' FROM range(10000, 1100000) t(i)");

        sql("INSERT INTO big SELECT i, 'new' FROM range(99999) t(i)");
        assertThat(waiting()).isEqualTo(99_999);

        insert(-1, 0, "new");
        assertThat(waiting()).isZero();
    }

    @Test
    void wideChangesWaitOnlyUntilTheyAreLarge() {
        reopenWith(1L << 30);
        String megabyte = "x".repeat(1 << 20);
        insert(0, 9, megabyte);
        assertThat(waiting()).isEqualTo(9);

        insert(9, 18, megabyte);
        assertThat(waiting()).isZero();
    }

    @Test
    void aSmallTableTakesEachChangeAtOnce() throws Exception {
        sql("DELETE FROM big WHERE k > 9000");

        insert(0, 1, "new");

        assertThat(afterACrash("SELECT v FROM big WHERE k = 0")).isEqualTo("new");
    }

    @Test
    void anotherProgramFindsThemAllOnceTheEngineHasClosed() throws Exception {
        insertAndLeaveWaiting(0, 1, "new");

        engine.close();

        assertThat(valueIn(database(), "SELECT v FROM big WHERE k = 0")).isEqualTo("new");
    }

    @Test
    void theLastEngineToCloseMergesWhatAnotherWrote() throws Exception {
        try (TransformEngine other = TransformEngine.create()) {
            other.execute(database(), "SHOW TRANSFORMS", WRITES);
            insertAndLeaveWaiting(0, 1, "new");
            engine.close();
        }

        assertThat(valueIn(database(), "SELECT v FROM big WHERE k = 0")).isEqualTo("new");
    }

    @Test
    void closingDoesNotBringBackADeletedFile() throws Exception {
        insertAndLeaveWaiting(0, 1, "new");
        Files.delete(database());

        engine.close();

        assertThat(database()).doesNotExist();
    }

    @Test
    void everyStatementThatReadsSeesThem() {
        sql("CREATE TABLE copy (k Int64 PRIMARY KEY, v String)");

        insertAndLeaveWaiting(1, 2, "a");
        assertThat(rows(CHANGED)).isEqualTo("1,a");

        insertAndLeaveWaiting(2, 3, "b");
        assertThat(sql("INSERT INTO copy " + CHANGED + "; FROM copy ORDER BY k"))
                .isEqualTo("1,a 2,b");

        insertAndLeaveWaiting(-1, 0, "c");
        assertThat(sql("DELETE FROM big WHERE v = 'c'")).isEqualTo("DELETE,1");

        insertAndLeaveWaiting(3, 4, "d");
        assertThat(sql("CREATE TRANSFORM t INTO copy AS SELECT * FROM big WHERE v <> 'old'; FROM copy ORDER BY k"))
                .isEqualTo("1,a 2,b 3,d");
    }

    @Test
    void aModelAndANewSubscriberSeeThem() {
        model("a.changed", TABLE + CHANGED);
        insertAndLeaveWaiting(1, 2, "a");
        build();
        assertThat(rows("FROM a.changed")).isEqualTo("1,a");

        insertAndLeaveWaiting(-1, 0, "b");
        assertThat(engine.changes(database(), "big", "new", 1, Limits.defaults())
                        .orElseThrow()
                        .rows())
                .containsExactly(Map.of("k", -1L, "v", "b", "_op", "upsert"));
    }

    @Test
    void macrosViewsAndAProjectsCheckSeeThem() {
        write(
                "macros/m.sql",
                "create macro changed() as table " + CHANGED
                        + "; create macro v_of(x) as (select v from big where k = x);");
        model("a.bad", "@assert count(*) = 0\nSELECT * FROM big WHERE v = 'bad'");
        assertThat(build()).isEqualTo("a.bad");

        insertAndLeaveWaiting(1, 2, "a");
        assertThat(rows("FROM Changed()")).isEqualTo("1,a");

        insertAndLeaveWaiting(1, 2, "b");
        assertThat(sql("INSERT INTO big VALUES (2, v_of(1)); " + CHANGED)).isEqualTo("1,b 2,b");

        insertAndLeaveWaiting(1, 2, "bad");
        assertThat(engine.check(project, DEFAULTS).valid()).isFalse();

        insertAndLeaveWaiting(2, 3, "bad");
        assertThat(rows("SELECT count(*) FROM a.bad")).isEqualTo("2");
    }

    @Test
    void aReadOrAWriteOfAnotherTableLeavesThemWaiting() {
        insertAndLeaveWaiting(0, 1, "new");

        assertThat(
                        sql(
                                "CREATE TABLE other (k Int64 PRIMARY KEY); INSERT INTO other VALUES (1); INSERT INTO other SELECT k + 1 FROM other; SELECT count(*) FROM other"))
                .isEqualTo("2");

        assertThat(waiting()).isOne();
    }

    @Test
    void aCteDoesNotHideATableInTheSchemaRecurring() {
        sql("CREATE TABLE recurring.big (k Int64 PRIMARY KEY, v String); INSERT INTO recurring.big FROM big");
        sql("INSERT INTO recurring.big VALUES (1, 'new')");
        assertThat(UnmergedChanges.of(database(), "recurring.big")).isOne();

        assertThat(rows("WITH big AS (SELECT 1) SELECT min(v) FROM recurring.big"))
                .isEqualTo("new");
    }

    @Test
    void aProjectsCheckRunsNoTransform() throws Exception {
        model("a.all", "FROM big");
        sql(
                "CREATE TABLE copy (k Int64 PRIMARY KEY, v String); CREATE TRANSFORM t INTO copy AS SELECT * FROM big WHERE v = 'new'; ALTER TRANSFORM t PAUSE");
        insertAndLeaveWaiting(0, 1, "new");
        // As a crash in the middle of a RESUME leaves it.
        byHand("UPDATE _transform.continuous SET state = replace(state, 'PAUSED', 'RUNNING')");

        assertThat(engine.check(project, DEFAULTS).valid()).isTrue();

        assertThat(afterACrash("SELECT count(*) FROM copy")).isEqualTo("0");
        assertThat(rows("FROM copy")).isEqualTo("0,new");
    }

    @Test
    void aMergeThatFailsNamesItsTableAndLosesNothing() throws Exception {
        byHand("CREATE UNIQUE INDEX theirs ON big (nullif(v, 'old'))");
        insertAndLeaveWaiting(0, 2, "twice");

        assertThat(errorOf(() -> rows(CHANGED)).detail()).contains("changes that wait for big");
        assertThat(sql("CREATE TABLE other (n Int64); SELECT count(*) FROM other"))
                .isEqualTo("0");

        byHand("DROP INDEX theirs");
        assertThat(rows(CHANGED)).isEqualTo("0,twice 1,twice");
    }

    @Test
    void aValueThatCannotBeSpelledWaitsLikeAnyOther() {
        sql(
                "CREATE TABLE times (k Int64 PRIMARY KEY, t DateTime); INSERT INTO times SELECT i, NULL FROM range(10000) t(i)");

        sql("INSERT INTO times VALUES (1, make_timestamp(-9223372036854775806))");
        assertThat(UnmergedChanges.of(database(), "main.times")).isOne();

        assertThat(rows("SELECT count(t) FROM times")).isEqualTo("1");
    }

    @Test
    void nothingWaitsWhileABuildReads() throws Exception {
        Semaphore reading = new Semaphore(0);
        Semaphore written = new Semaphore(0);
        engine.close();
        engine = TransformEngine.builder()
                .function(new UnaryFunction("meet", ColumnType.INTEGER, true, value -> {
                    reading.release();
                    written.acquireUninterruptibly();
                    written.release();
                    return value;
                }))
                .build();
        model("a.first", TABLE + "SELECT meet(k) AS k FROM big WHERE k = 1");
        model("a.second", TABLE + "SELECT v FROM big JOIN a.first USING (k)");

        CompletableFuture<String> building = CompletableFuture.supplyAsync(this::build);
        try {
            assertThat(reading.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
            insert(1, 2, "meanwhile");
            assertThat(waiting()).isZero();
        } finally {
            written.release();
        }

        assertThat(building.get(1, TimeUnit.MINUTES)).isEqualTo("a.first, a.second");
        assertThat(rows("FROM a.second")).isEqualTo("meanwhile");
        // So it was only the build that kept the change from waiting.
        insertAndLeaveWaiting(1, 2, "afterwards");
    }

    @Test
    void aRowThatAMergeWouldRefuseIsRefusedAtOnce() {
        sql("CREATE TABLE events (k Int64, v String); CREATE TRANSFORM t INTO big AS SELECT * FROM events");
        insertAndLeaveWaiting(0, 1, "old");

        assertThat(errorOf(() -> sql("INSERT INTO big VALUES (1, 'lost'), (NULL, 'lost')"))
                        .reason())
                .contains("CONSTRAINT_ERROR");
        sql("INSERT INTO events VALUES (2, 'a'), (NULL, 'b')");

        assertThat(rows("SELECT state, lag FROM system.transforms")).isEqualTo("failed,1");
        assertThat(rows(CHANGED)).isEqualTo("2,a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"k", "k, v"})
    void aRetractionFindsRowsThatWaitAndNoneThatHaveGone(String key) {
        sql("CREATE TABLE kept (k Int64, v String, PRIMARY KEY (" + key
                + ")); CREATE TRANSFORM t INTO kept AS SELECT * FROM big WHERE v <> 'out'");
        engine.changes(database(), "kept", "s", 10_000, Limits.defaults())
                .orElseThrow()
                .acknowledge();

        for (String value : List.of("in", "out", "out", "back")) {
            insertAndLeaveWaiting(-1, 1, value);
            assertThat(UnmergedChanges.of(database(), "main.kept")).isPositive();
        }

        assertThat(engine.changes(database(), "kept", "s", 100, Limits.defaults())
                        .orElseThrow()
                        .rows())
                .filteredOn(change -> Long.valueOf(-1).equals(change.get("k")))
                .extracting(change -> change.get("_op"))
                .containsExactly("upsert", "delete", "upsert");
        assertThat(rows("FROM kept WHERE k < 2 ORDER BY k")).isEqualTo("-1,back 0,back 1,old");
    }
}
