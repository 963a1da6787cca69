package io.github.cameltransform;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.github.cameltransform.ContinuousModel.Row;
import io.github.cameltransform.api.ChangeBatch;
import io.github.cameltransform.api.Limits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random sequences of writes leave the database as they leave the model. */
class ContinuousPropertiesTest extends ProjectFixture {
    private static final int STEPS = 70;

    /** Keeps a copy of a table from nothing but its changes. */
    private final class Subscriber {
        final String table;
        final Map<Long, Row> copy = new HashMap<>();

        Subscriber(String table) {
            this.table = table;
        }

        Optional<ChangeBatch> poll(int maxRows) {
            return engine.changes(database(), table, "copy", maxRows, Limits.defaults());
        }

        boolean take(int maxRows) {
            Optional<ChangeBatch> batch = poll(maxRows);
            batch.ifPresent(changes -> {
                assertThat(changes.rows()).hasSizeLessThanOrEqualTo(maxRows);
                changes.rows().forEach(this::apply);
                changes.acknowledge();
            });
            return batch.isPresent();
        }

        private void apply(Map<String, ?> change) {
            long key = (Long) requireNonNull(change.get("k"));
            if (key >= ContinuousScript.FIRST_FILLER) {
                return;
            }
            if ("delete".equals(change.get("_op"))) {
                copy.remove(key);
            } else {
                assertThat(change.get("_op")).isEqualTo("upsert");
                copy.put(key, new Row(key, (Long) requireNonNull(change.get("v"))));
            }
        }
    }

    /** {@code -Dcontinuous.seeds=N} searches further. A long search also needs {@code -Dsurefire.timeout=0}. */
    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("continuous.seeds", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void tablesStatesLagsAndSubscribersAgreeWithTheModel(long seed) {
        ContinuousScript script = new ContinuousScript(seed, 6);
        Random random = new Random(seed);
        List<Subscriber> subscribers =
                Stream.of("latest", "evens", "checked").map(Subscriber::new).toList();
        StringJoiner done = new StringJoiner(";\n");
        ContinuousScript.Size size = seed % 2 == 0 ? ContinuousScript.Size.SMALL : ContinuousScript.Size.SOME_LARGE;
        ContinuousScript.setUp(engine, database(), size);

        for (int i = 0; i < STEPS; i++) {
            ContinuousScript.Step step = script.next();
            done.add(step.text());
            assertThatCode(() -> step.run(engine, database()))
                    .as("seed %d:%n%s", seed, done)
                    .doesNotThrowAnyException();
            Subscriber subscriber = subscribers.get(random.nextInt(subscribers.size()));
            switch (random.nextInt(14)) {
                case 0 -> {
                    done.add("/* reopen */");
                    engine.close();
                    engine = TransformEngine.create();
                }
                // A batch that is never acknowledged has to come again.
                case 1 -> subscriber.poll(3);
                case 2, 3, 4 -> subscriber.take(random.nextInt(4) == 0 ? 20_000 : 1 + random.nextInt(5));
                default -> {}
            }
            // A read merges, so large tables are left alone for some steps.
            if (size == ContinuousScript.Size.SMALL || random.nextInt(4) == 0 || i == STEPS - 1) {
                assertThat(ContinuousScript.facts(engine, database()))
                        .as("seed %d:%n%s", seed, done)
                        .containsExactlyElementsOf(script.model.facts());
            }
        }

        for (Subscriber subscriber : subscribers) {
            for (int batches = 0; subscriber.take(20_000); batches++) {
                assertThat(batches).as("the changes come to an end").isLessThan(STEPS);
            }
            assertThat(subscriber.copy.values())
                    .as("seed %d, the copy of %s", seed, subscriber.table)
                    .containsExactlyInAnyOrderElementsOf(script.model.rows(subscriber.table));
        }
    }
}
