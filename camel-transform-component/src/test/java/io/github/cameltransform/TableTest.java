package io.github.cameltransform;

import static io.github.cameltransform.Recipes.select;
import static io.github.cameltransform.internal.support.Quote.literal;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableTest {
    private static final Recipes EVERY_TYPE =
            select("""
            select 'é "x",\n' as s, 9007199254740993 as i, 0.000000010::decimal(12,9) as d, '-inf'::double as f, true as b,
                   date '2024-02-29' as day, timestamptz '2025-10-26 00:30:00.5+00' as t, '{"a": 1.10}' as j
            union all select null, null, null, null, null, null, null, null""", "s:string i:integer d:decimal f:float b:boolean day:date t:timestamp j:json");

    private static RunOptions as(TableFormat format) {
        return RunOptions.defaults().withFormat(format);
    }

    @ParameterizedTest
    @EnumSource
    void rowsHoldTheDeclaredJavaValues(TableFormat format) {
        Table table = EVERY_TYPE.run(as(format));
        assertThat(Recipes.rows(table))
                .containsExactly(
                        List.of(
                                "é \"x\",\n",
                                9007199254740993L,
                                new BigDecimal("0.000000010"),
                                Double.NEGATIVE_INFINITY,
                                true,
                                LocalDate.of(2024, 2, 29),
                                OffsetDateTime.parse("2025-10-26T00:30:00.5Z"),
                                Json.parse("{\"a\":1.10}")),
                        Collections.nCopies(8, null));
        assertThat(Json.parse(table.runRecord().toJson()).findValuesAsText("null_count"))
                .isEqualTo(Collections.nCopies(8, "1"));
    }

    @ParameterizedTest
    @EnumSource
    void noRowsIsATable(TableFormat format) {
        Table table = select("select 1 as n where false", "n:integer!").run(as(format));
        assertThat(table).isEmpty();
        assertThat(table.runRecord().warnings()).isEmpty();
    }

    @Test
    void aPlainMapperWritesTheRowsAsTheJsonFormatDoes() throws IOException {
        assertThat(new ObjectMapper().writeValueAsString(EVERY_TYPE.run()).replace(" ", ""))
                .isEqualTo(Recipes.text(EVERY_TYPE.run(as(TableFormat.JSON))).replaceAll("[ \n]", ""));
    }

    @Test
    void parquetHasTheDeclaredTypesAndTheUnits(@TempDir Path directory) throws IOException, SQLException {
        Table table = select(
                        "select 1::tinyint as i, 1.5::float as f, 1.50 as d, to_timestamp(0) as t, '[]' as j",
                        "i:integer f:float d:decimal t:timestamp j:json")
                .member("units", List.of(Map.of("column", "F", "unit", "µm\\'")))
                .run(as(TableFormat.PARQUET));
        String file = literal(Files.write(directory.resolve("t.parquet"), Recipes.bytes(table)));

        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                ResultSet result = duckDb.createStatement()
                        .executeQuery("select (select string_agg(column_type, ';') from (describe from " + file
                                + ")), decode(value) from parquet_kv_metadata(" + file
                                + ") where key = 'camel_transform.units'")) {
            assertThat(result.next()).isTrue();
            assertThat(result.getString(1)).isEqualTo("BIGINT;DOUBLE;DECIMAL(3,2);TIMESTAMP WITH TIME ZONE;JSON");
            assertThat(result.getString(2)).isEqualTo("[{\"column\":\"f\",\"unit\":\"µm\\\\'\"}]");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLargeTableOutlivesItsEngineAndLeavesNoFile(TableFormat format, @TempDir Path scratch) throws IOException {
        Table table;
        try (TransformEngine engine =
                TransformEngine.builder().scratchDirectory(scratch).build()) {
            table = engine.run(
                    select(
                                    "select md5(i::varchar) as k, nullif(i % 3, 0) as n from range(30000) r(i)",
                                    "k:string n:integer")
                            .recipe(),
                    as(format));
        }
        assertThat(table.size()).isGreaterThan(256 << 10).isEqualTo(Recipes.bytes(table).length);
        assertThat(Sha256.of(table.openStream())).isEqualTo(table.sha256());
        assertThat(Recipes.rows(table)).hasSize(30_000);
        assertThat(Json.parse(table.runRecord().toJson()).findValuesAsText("null_count"))
                .containsExactly("0", "10000");
        assertThat(scratch).isEmptyDirectory();
    }

    @Test
    void aResultThatDependsOnThreadsFailsVerification() {
        // Whichever thread takes a row group first decides the order, so some pair of derivations differs.
        Recipes unordered = new Recipes()
                .step("numbers", "select i from range(1500000) r(i) group by i")
                .step("result", "select hash(list(i))::varchar as h from numbers")
                .columns("h:string");
        RunOptions parallel = RunOptions.defaults().withLimits(Limits.defaults().withThreads(8));

        TransformError error =
                Recipes.errorOf(() -> IntStream.range(0, 30).forEach(attempt -> unordered.run(parallel)));

        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_REPLAY_MISMATCH);
        assertThat(error.detail()).contains("threads");
        assertThat(unordered.run().sha256())
                .isEqualTo(unordered
                        .run(RunOptions.defaults().withoutVerification())
                        .sha256());
    }
}
