package io.github.cameltransform;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@code insert} makes of a value, from a file and from Java alike. */
class InsertedValuesTest extends ProjectFixture {
    private static final RunOptions WRITING = RunOptions.defaults().withWrites();

    private int tables;

    @Test
    void textIsStoredExactlyOrRefused() {
        """
        Int64 | 9007199254740993e0 | 9007199254740993
        Int64 | 9007199254740993.5e0 | would round
        Int64 | 1_000 | 1000
        Int64 | 1500E-2 | 15
        Int64 | 0e-5 | 0
        Int64 | 1e-400 | would round
        Int64 | -0.5 | would round
        Int64 | \t1.5\t | would round
        time | 24:00:00 | 24:00:00
        time | 2024-01-01 10:00:00 | lose the date
        Int64 | a.b | Could not convert
        decimal(12,2) | 1.23_9 | would round
        decimal(12,2) | 1.2300 | 1.23
        decimal(12,2) | 1.2345e2 | 123.45
        Float32 | 1e39 | infinity of
        Float64 | -Infinity | -inf
        timestamp_ms | 2024-01-01T10:00:00.678+02:00 | 2024-01-01 08:00:00.678
        timestamp_s | 2024-01-01T10:00:00+02:00 | 2024-01-01 08:00:00
        timestamp_ns | 2024-01-01T10:00:00.123456789+02:00 | 2024-01-01 08:00:00.123456789
        time | 10:00:00+02:00 | 08:00:00
        time_ns | 10:00:00.123456789 | 10:00:00.123456789
        time_ns | 10:00:00+02:00 | lose the offset
        blob | /wA= | \\xFF\\x00
        decimal(38,22)[] | [0.1234567890123456789012, null] | [0.1234567890123456789012, NULL]
        integer[] | [1, 1.5] | would round
        struct(a timestamp, j json) | {"a": "2024-01-01T10:00:00+02:00", "j": [1.10, "x"]} | {'a': '2024-01-01 08:00:00', 'j': '[1.10,"x"]'}
        map(integer, varchar) | {"1": 1.10} | {1=1.10}
        """.lines().map(line -> line.split(" \\| ", -1)).forEach(parts -> {
            String csv = "v\n\"" + parts[1].replace("\"", "\"\"") + "\"\n";
            assertThat(stored(parts[0], SourceData.text(csv)))
                    .as(parts[1])
                    .satisfiesAnyOf(
                            outcome -> assertThat(outcome).isEqualTo(parts[2]),
                            outcome -> assertThat(outcome).startsWith("refused").contains(" " + parts[2] + " "));
        });
    }

    @Test
    void aJavaValueIsSpelledByItselfWhateverItsBatchHolds() {
        assertThat(stored("String", 1, 2.5, new BigDecimal("1.5"), new BigDecimal("2.125")))
                .isEqualTo("1 2.5 1.5 2.125");
        assertThat(stored("decimal(38,10)", 1234567890.123, 0.1f)).isEqualTo("1234567890.1230000000 0.1000000000");
        assertThat(stored("DateTime", Instant.parse("2024-01-01T10:00:00.123456789Z")))
                .isEqualTo("2024-01-01 10:00:00.123456");
        assertThat(stored("blob[]", List.of(new byte[] {-1}))).isEqualTo("['\\\\xFF']");
        assertThat(stored("json", Map.of("n", new BigDecimal("1.10")))).isEqualTo("{\"n\":1.10}");
        assertThat(stored("struct(a integer)", Map.of("a", 1, "c", 2)))
                .startsWith("refused")
                .contains("unknown key");
        assertThat(stored("String", SourceData.rows(List.of(Map.of("v", 1, "V", 2)))))
                .contains("letter case");
    }

    @Test
    void aTableKeepsItsBlobs() {
        Table table = engine.execute(database(), "select '\\xFF\\x00'::blob as v", WRITING);

        assertThat(stored("blob", SourceData.rows(table))).isEqualTo("\\xFF\\x00");
    }

    @Test
    void parquetKeepsItsBlobsAndIsNotRoundedEither() throws SQLException {
        Path file = database().resolveSibling("in.parquet");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            duckDb.createStatement().execute("copy (select '1.50'::blob as v) to '" + file + "'");
        }

        assertThat(stored("blob", SourceData.file(file))).isEqualTo("1.50");
        assertThat(stored("integer", SourceData.file(file))).contains("would round");
    }

    @Test
    void changesAreRefusedWithAWordAboutTheirDeletes() {
        assertThat(stored("String", SourceData.rows(List.of(Map.of("v", "a", "_op", "delete")))))
                .contains("_op is delete");
    }

    @Test
    void aValueThatJavaLacksReachesASubscriberAsText() {
        stored("Date", "2024-01-01", "infinity");

        assertThat(engine.changes(database(), "t1", "reader", 9, Limits.defaults())
                        .orElseThrow()
                        .rows())
                .extracting(row -> row.get("v"))
                .containsExactly(LocalDate.of(2024, 1, 1), "infinity");
    }

    private String stored(String type, Object... values) {
        return stored(
                type,
                SourceData.rows(
                        Stream.of(values).map(value -> Map.of("v", value)).toList()));
    }

    private String stored(String type, SourceData data) {
        String table = "t" + ++tables;
        engine.execute(database(), "create table " + table + " (v " + type + ")", WRITING);
        try {
            engine.insert(database(), table, data, WRITING);
        } catch (TransformException e) {
            return "refused: " + e.error().detail() + " ";
        }
        return (String)
                Recipes.rows(engine.execute(database(), "select string_agg(v::varchar, ' ') from " + table, WRITING))
                        .get(0)
                        .get(0);
    }
}
