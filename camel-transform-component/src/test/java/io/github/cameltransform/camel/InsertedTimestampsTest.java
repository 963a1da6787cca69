package io.github.cameltransform.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cameltransform.Recipes;
import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An inserted JDBC Timestamp is its instant in a column with a zone, and its wall clock in any other. */
class InsertedTimestampsTest {
    private final TimeZone hostZone = TimeZone.getDefault();
    private final TransformEngine engine = TransformEngine.create();

    @TempDir
    Path directory;

    @AfterEach
    void restoreTheZone() throws IOException {
        TimeZone.setDefault(hostZone);
        engine.close();
    }

    @ParameterizedTest
    @CsvSource({"Europe/Berlin, 2024-02-29 23:30:00+00", "America/New_York, 2024-03-01 05:30:00+00"})
    void theColumnDecides(String zone, String instant) {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        String clock = "2024-03-01 00:30:00";
        Timestamp time = Timestamp.valueOf(clock);
        execute(
                "create table t (k timestamp primary key, s timestamp_s, ms timestamp_ms, ns timestamp_ns, d date,"
                        + " v varchar, Z timestamptz, n struct(l timestamp[], z timestamptz[]), m map(timestamp, timestamptz))");
        execute("insert into t (k) values ('" + clock + "')");

        insert(
                "t",
                Map.of(
                        "k",
                        time,
                        "s",
                        time,
                        "ms",
                        time,
                        "ns",
                        time,
                        "d",
                        Timestamp.valueOf("2024-03-01 00:00:00"),
                        "v",
                        time,
                        "z",
                        time,
                        "n",
                        Map.of("l", List.of(time), "z", List.of(time)),
                        "m",
                        Map.of(time, time)));

        assertThat(values("concat_ws('|', k, s, ms, ns, n.l[1], map_keys(m)[1])", "t"))
                .containsExactly(String.join("|", clock, clock, clock, clock, clock, clock));
        assertThat(values("concat_ws('|', d, v)", "t")).containsExactly("2024-03-01|2024-03-01T00:30:00");
        assertThat(values("concat_ws('|', z, n.z[1], map_values(m)[1])", "t"))
                .containsExactly(String.join("|", instant, instant, instant));
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin, timestamp, 2025-10-26T00:30:00Z, 2025-10-26 02:30:00",
        "America/New_York, timestamp_ms, 2025-11-02T05:30:00Z, 2025-11-02 01:30:00",
        "America/New_York, varchar, 2025-11-02T05:30:00Z, 2025-11-02T01:30:00"
    })
    void theHourThatRepeatsIsRefusedAndBothCuresWork(String zone, String type, Instant first, String clock) {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        execute("create table t (seen " + type + " primary key); create table zoned (seen timestamptz primary key)");

        for (Timestamp time : List.of(Timestamp.from(first), Timestamp.from(first.plusSeconds(3600)))) {
            assertThatThrownBy(() -> insert("t", Map.of("seen", time)))
                    .isInstanceOfSatisfying(
                            TransformException.class,
                            e -> assertThat(e.error().code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID))
                    .hasMessageContainingAll("column seen", zone, "TIMESTAMPTZ", "LocalDateTime");
            insert("zoned", Map.of("seen", time));
        }
        assertThat(values("seen", "t")).isEmpty();
        assertThat(values("seen", "zoned")).hasSize(2);

        insert("t", Map.of("seen", Timestamp.from(first).toLocalDateTime()));
        assertThat(values("seen", "t")).containsExactly(clock);
    }

    private Table execute(String sql) {
        return engine.execute(
                directory.resolve("db.duckdb"), sql, RunOptions.defaults().withWrites());
    }

    private void insert(String table, Map<String, Object> row) {
        engine.insert(directory.resolve("db.duckdb"), table, SourceData.rows(List.of(row)), RunOptions.defaults());
    }

    private List<String> values(String expression, String table) {
        return Recipes.text(execute("select (" + expression + ")::varchar as v from " + table))
                .lines()
                .skip(1)
                .toList();
    }
}
