package io.github.cameltransform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Awkward values under awkward names come back from the last version exactly, in every format and mode. */
class RememberedValuesTest {
    private static final String ROWS = """
            select * from (values
              (1, '', 'nan'::double, 12345678901234567890.01::decimal(22,2), 'null', timestamptz '0001-01-01 00:00:00.000001+00', date '9999-12-31', true),
              (2, null, '-0.0'::double, null, null, null, null, null),
              (3, '=a;\"' || chr(13) || chr(10) || ' é ', '-inf'::double, -0.01, '{ "p" : 1.50 }', timestamptz '2024-03-01 10:00:00+00', date '1899-12-31', false),
              (9007199254740993, '''../x', 0.1::double + 0.2::double, 0, '"NaN"', null, null, true),
              (null, 'NULL', 5e-324, 1, '[]', null, null, false)
            ) v(rowid, a, b, t, batch, "it's ""x\"\"", "Next_Version", v)
            """;
    private static final String COLUMNS = """
            [{name: rowid, type: integer}, {name: a, type: string}, {name: b, type: float}, {name: t, type: decimal}, {name: batch, type: json},
            {name: 'it''s "x"', type: timestamp}, {name: Next_Version, type: date}, {name: v, type: boolean}]""".replace("\n", " ");

    @TempDir
    Path directory;

    private Table send(String members, String id, RunOptions options) {
        Recipe recipe = Recipe.of("""
                sources: []
                clock: pinned
                transform: {engine: duckdb_sql, steps: [{step_id: batch, sql: %s}]}
                table: {name: a, grain: [ROWID], columns: %s, %s}
                """.formatted(TextNode.valueOf(ROWS), COLUMNS, members));
        return Recipes.ENGINE
                .runAll(recipe, options.withPublishTo(directory).withBatchId(id))
                .table("a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CSV     | false | mode: upsert, newest_by: b, delete_when: t = 7
            CSV     | true  | mode: replace, csv: {delimiter: ';', decimal_separator: ',', encoding: windows-1252}
            CSV     | false | mode: replace_partitions, partition_by: [a, v, next_version]
            JSON    | false | mode: upsert, partition_by: [v]
            NDJSON  | false | mode: replace
            XLSX    | false | mode: upsert, partition_by: [rowid]
            PARQUET | false | mode: replace_partitions, partition_by: [v]
            """)
    void theSameRowsAreNoChange(TableFormat format, boolean safe, String members) {
        RunOptions options = (safe ? RunOptions.defaults().withSpreadsheetSafety() : RunOptions.defaults())
                .withFormat(format)
                .withLimits(Limits.defaults().withThreads(2));
        List<List<Object>> rows = Recipes.rows(send("mode: replace", "0", options));
        for (String id : List.of("1", "2")) {
            Table table = send(members + ", changes: true", id, options);
            assertThat(table.changes().orElseThrow()).isEmpty();
            assertThat(Recipes.rows(table)).isEqualTo(rows);
        }
    }

    @Test
    void aPartitionedHistoryKeepsTheSameRowsOpenAndReplays() {
        String members = "mode: history, partition_by: [a]";
        send(members, "1", RunOptions.defaults());
        Table table = send(members, "2", RunOptions.defaults());
        assertThat(table.runRecord().changed()).isFalse();
        assertThat(table).hasSize(5);
        assertThat(Recipes.ENGINE.replay(
                        new ByteArrayInputStream(table.runRecord().toJson().getBytes(UTF_8)), RunOptions.defaults()))
                .hasSize(5);
    }
}
