package io.github.cameltransform;

import static io.github.cameltransform.Recipes.errorOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformStatus;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBFunctions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The sender of a cancelled write is told the truth, since a retry would append the same rows again. Each cancel comes while
 * DuckDB is inside the function {@code hold}, which returns only after it.
 */
class CancelledWritesTest extends ProjectFixture {
    private static final RunOptions WRITES = RunOptions.defaults().withWrites();
    private static final String HELD_INSERT = "INSERT INTO events SELECT hold(i::varchar) FROM range(1) t(i)";

    private final CountDownLatch held = new CountDownLatch(1);

    private volatile Thread caller;
    private final CountDownLatch cancelling = new CountDownLatch(1);
    private volatile boolean cancelledWhileHeld;

    @BeforeEach
    void createTable() {
        reopen();
        rows("CREATE TABLE events (v String)", WRITES);
    }

    // DuckDB fills an index that is no constraint only in the commit. Any earlier, the cancel would fail the statement.
    @Test
    void aStatementThatHasBegunToCommitIsAcknowledged() throws SQLException {
        engine.close();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + database());
                Statement statement = connection.createStatement()) {
            DuckDBFunctions.scalarFunction()
                    .withName("hold")
                    .withParameter(String.class)
                    .withReturnType(String.class)
                    .withFunction((String value) -> value)
                    .register(connection);
            statement.execute("CREATE INDEX in_commit ON events (hold(v))");
        }
        reopen();

        cancelWhileHeld(() ->
                assertThat(rows("INSERT INTO events VALUES ('a')", WRITES)).isEqualTo("INSERT,1"));

        assertThat(rows("FROM events")).isEqualTo("a");
    }

    @Test
    void aStatementThatIsCancelledEarlierLeavesNothing() {
        TransformError error = errorOf(() -> cancelWhileHeld(() -> rows(HELD_INSERT, WRITES)));

        assertThat(error.reason()).contains("INTERRUPT_ERROR");
        assertThat(error.detail()).doesNotContain("in effect");
        assertThat(rows("SELECT count(*) FROM events")).isEqualTo("0");
    }

    @Test
    void aMessageThatIsCancelledHalfwaySaysWhatStaysInEffect() {
        TransformError error =
                errorOf(() -> cancelWhileHeld(() -> rows("INSERT INTO events VALUES ('a'); " + HELD_INSERT, WRITES)));

        assertThat(error.reason()).contains("INTERRUPT_ERROR");
        assertThat(error.detail()).contains("statement 2", "earlier ones stay in effect");
        assertThat(rows("FROM events")).isEqualTo("a");
    }

    @Test
    void aDefinitionIsAcknowledgedThoughItsCatchingUpIsCancelled() {
        rows("""
                CREATE TABLE copy (v String PRIMARY KEY);
                CREATE TRANSFORM slow INTO copy AS SELECT hold(v) AS v FROM events;
                ALTER TRANSFORM slow PAUSE;
                INSERT INTO events VALUES ('a')""", WRITES);

        cancelWhileHeld(() -> rows("ALTER TRANSFORM slow RESUME", WRITES));

        assertThat(engine.transforms()).singleElement().satisfies(slow -> {
            assertThat(slow.state()).isEqualTo(TransformStatus.State.RUNNING);
            assertThat(slow.lag()).isOne();
        });
        assertThat(rows("FROM copy")).isEqualTo("a");
    }

    @Test
    void theAnswerToAWriteIsNotHeldToTheMessagesCeilings() {
        RunOptions tight = WRITES.withFormat(TableFormat.PARQUET)
                .withLimits(Limits.defaults().withMemoryBytes(1 << 20));

        assertThat(engine.execute(database(), "INSERT INTO events VALUES ('a')", tight)
                        .rowCount())
                .isOne();
    }

    private void reopen() {
        engine.close();
        engine = TransformEngine.builder()
                .function(new UnaryFunction("hold", ColumnType.STRING, true, this::hold))
                .build();
    }

    private Object hold(Object value) {
        held.countDown();
        try {
            assertThat(cancelling.await(1, TimeUnit.MINUTES)).isTrue();
            // The caller's thread marks the run as cancelled before it next waits for anything.
            while (!cancelledWhileHeld
                    && caller.getState() != Thread.State.WAITING
                    && caller.getState() != Thread.State.TIMED_WAITING) {
                Thread.sleep(1);
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        cancelledWhileHeld = true;
        return value;
    }

    private void cancelWhileHeld(Runnable call) {
        assertThat(held.getCount()).as("not held before the call").isOne();
        caller = Thread.currentThread();
        try {
            engine.cancelWhen(this::cancelIfHeld, call);
        } finally {
            assertThat(cancelledWhileHeld).as("cancelled while held").isTrue();
        }
    }

    private boolean cancelIfHeld() {
        if (held.getCount() > 0) {
            return false;
        }
        cancelling.countDown();
        return true;
    }
}
