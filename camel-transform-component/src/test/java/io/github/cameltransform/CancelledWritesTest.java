package io.github.cameltransform;

import static io.github.cameltransform.Recipes.errorOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformStatus;
import java.io.File;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The sender of a cancelled write is told the truth, since a retry would append the same rows again. */
class CancelledWritesTest extends ProjectFixture {
    private static final RunOptions WRITES = RunOptions.defaults().withWrites();
    private static final int BATCHES = 8;
    private static final int BATCH = 3000;
    private static final String WIDE_ROWS = "SELECT repeat(md5(i::varchar), 100) AS v FROM range(" + BATCH + ") t(i)";
    private static final String ENDLESS = "SELECT max(md5(i::varchar)) FROM range(100000000000) t(i)";

    @BeforeEach
    void createTable() {
        rows("CREATE TABLE events (v String)", WRITES);
    }

    // DuckDB writes its log only in a commit. The cancel comes at another point after that each time.
    @Test
    void aStatementThatHasBegunToCommitIsAcknowledged() {
        for (int i = 0; i < BATCHES; i++) {
            long before = log().length();
            engine.cancelWhen(
                    () -> log().length() != before,
                    () -> assertThat(rows("INSERT INTO events " + WIDE_ROWS, WRITES))
                            .isEqualTo("INSERT," + BATCH));
        }

        assertThat(rows("SELECT count(*) FROM events")).isEqualTo(String.valueOf(BATCHES * BATCH));
    }

    @Test
    void aStatementThatIsCancelledEarlierLeavesNothing() {
        AtomicInteger looks = new AtomicInteger();

        TransformError error = errorOf(() -> engine.cancelWhen(
                () -> looks.incrementAndGet() > 5, () -> rows("INSERT INTO events " + ENDLESS, WRITES)));

        assertThat(error.reason()).contains("INTERRUPT_ERROR");
        assertThat(error.detail()).doesNotContain("in effect");
        assertThat(rows("SELECT count(*) FROM events")).isEqualTo("0");
    }

    @Test
    void aMessageThatIsCancelledHalfwaySaysWhatStaysInEffect() {
        long before = log().length();

        TransformError error = errorOf(() -> engine.cancelWhen(
                () -> log().length() != before,
                () -> rows("INSERT INTO events VALUES ('a'); INSERT INTO events " + ENDLESS, WRITES)));

        assertThat(error.reason()).contains("INTERRUPT_ERROR");
        assertThat(error.detail()).contains("statement 2", "earlier ones stay in effect");
        assertThat(rows("FROM events")).isEqualTo("a");
    }

    @Test
    void aDefinitionIsAcknowledgedThoughItsCatchingUpIsCancelled() {
        rows("""
                CREATE TABLE digests (v String PRIMARY KEY);
                CREATE TRANSFORM slow INTO digests AS SELECT md5(repeat(v, 5000)) AS v FROM events;
                ALTER TRANSFORM slow PAUSE;
                INSERT INTO events SELECT i::varchar FROM range(500000) t(i)""", WRITES);
        long before = log().length();

        engine.cancelWhen(() -> log().length() != before, () -> rows("ALTER TRANSFORM slow RESUME", WRITES));

        assertThat(engine.transforms()).singleElement().satisfies(slow -> {
            assertThat(slow.state()).isEqualTo(TransformStatus.State.RUNNING);
            assertThat(slow.lag()).isPositive();
        });
    }

    @Test
    void theAnswerToAWriteIsNotHeldToTheMessagesCeilings() {
        RunOptions tight = WRITES.withFormat(TableFormat.PARQUET)
                .withLimits(Limits.defaults().withMemoryBytes(1 << 20));

        assertThat(engine.execute(database(), "INSERT INTO events VALUES ('a')", tight)
                        .rowCount())
                .isOne();
    }

    private File log() {
        return new File(database() + ".wal");
    }
}
