package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code run} with several tables, partitions, batches and problems. */
class SeveralTablesTest {
    private static final String COLUMNS = "columns: [{name: site, type: string}, {name: mm, type: integer}]";
    private static final String TWO_TABLES = """
            tables:
              - {name: sites, columns: [{name: site, type: string}]}
              - name: rain
                %s
                partition_by: [site]
                checks: [{assert: mm > 0, on_failure: reject, column: mm, message: It cannot rain less than nothing.}]
            """.formatted(COLUMNS);

    @TempDir
    Path directory;

    private Path tables;

    @BeforeEach
    void writeData() throws IOException {
        tables = directory.resolve("tables");
        Files.writeString(directory.resolve("readings.csv"), "site,mm\nsouth,2\nnorth,1\nØst,-1\n");
    }

    @Test
    void severalTablesNeedAPlaceOrAChoice() throws IOException {
        assertThat(run(TWO_TABLES).failure(2)).contains("sites, rain", "--publish-to", "--table");
        assertThat(run(table("partition_by: [site]")).failure(2)).contains("partitioned", "--publish-to", "--table");
        assertThat(run(TWO_TABLES, "--publish-to", tables, "--table", "snow").failure(2))
                .contains("no table snow", "sites, rain");
        assertThat(run(TWO_TABLES, "--publish-to", tables, "--out", directory.resolve("o.csv"))
                        .failure(2))
                .contains("--table");
        assertThat(tables).doesNotExist();
    }

    @Test
    void theOutputFlagsFollowTheChosenTable() throws IOException {
        Path problems = directory.resolve("p.csv");
        Path record = directory.resolve("r.json");

        assertThat(run(TWO_TABLES, "--table", "RAIN", "--problems", problems, "--record", record)
                        .result())
                .isEqualTo(Samples.TABLE);

        assertThat(problems).content().contains("mm > 0,It cannot rain less than nothing.");
        assertThat(json(Files.readString(record)).at("/table/name").asText()).isEqualTo("rain");
    }

    @Test
    void theLineListsEachTableAsItsRecordHasIt() throws IOException {
        JsonNode line = json(run(TWO_TABLES, "--publish-to", tables).result());

        assertThat(line.get("changed").asBoolean()).isTrue();
        assertThat(line.get("tables").findValuesAsText("table")).containsExactly("sites", "rain");
        assertThat(line.get("tables").findValuesAsText("row_count")).containsExactly("3", "2");
        assertThat(line.at("/tables/1/partitions").asInt()).isEqualTo(2);
        assertThat(line.at("/tables/1/sha256"))
                .isEqualTo(
                        json(Files.readString(tables.resolve("rain.run.json"))).at("/table/sha256"));
        assertThat(run(TWO_TABLES, "--publish-to", tables).result()).doesNotContain("true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sites.csv",
                "rain.run.json",
                "rain.problems.csv",
                "rain.changes.csv",
                ".rain.state",
                "rain/site=north/part.csv"
            })
    void noOutputLandsWherePublishingDoes(String name) throws IOException {
        assertThat(run(TWO_TABLES, "--publish-to", tables, "--table", "rain", "--problems", tables.resolve(name))
                        .failure(1))
                .contains("no output may land on it");
        assertThat(tables).doesNotExist();
    }

    @Test
    void aBatchIsTakenOnceUntilAFullRefresh() throws IOException {
        String append = table("mode: append");
        for (String id : new String[] {"mon", "tue", "mon"}) {
            run(append, "--publish-to", tables, "--batch-id", id).result();
        }
        assertThat(tables.resolve("rain.csv")).content().hasLineCount(7);
        assertThat(run(append, "--publish-to", tables, "--full-refresh").result())
                .contains("\"row_count\":3");
        assertThat(run(append, "--publish-to", tables, "--batch-id", "").failure(2))
                .contains("--batch-id");
    }

    @Test
    void aLowerVersionIsStale() throws IOException {
        assertThat(run(table(""), "--publish-to", tables, "--publish-version", 10)
                        .result())
                .contains("\"changed\":true,\"stale\":false");
        assertThat(run(table(""), "--publish-to", tables, "--publish-version", 9)
                        .result())
                .contains("\"changed\":false,\"stale\":true");
    }

    @Test
    void aRecipeThatListsNoProblemsLeavesNoEarlierOnes() throws IOException {
        Path problems = Files.writeString(directory.resolve("p.csv"), "earlier");

        assertThat(run(table(""), "--problems", problems).err()).contains("--problems gets an empty file");
        assertThat(problems).isEmptyFile();
    }

    @Test
    void aTerminalShowsCsvThatIsSpelledForItsReceiver() throws IOException {
        Path recipe = recipe(table("csv: {delimiter: ';', encoding: UTF-16LE, header: false}"));
        Terminals terminal = new Terminals(true, false, false);

        assertThat(Outcome.on(terminal, "run", recipe).result())
                .startsWith("site   mm\n")
                .contains("Øst    -1");
        assertThat(Outcome.on(terminal, "run", recipe, "--format", "csv").result())
                .isEqualTo("north;1\nsouth;2\nØst;-1\n");
    }

    private static String table(String member) {
        return "table:\n  name: rain\n  " + COLUMNS + "\n  " + member;
    }

    private Path recipe(String declared) throws IOException {
        return Files.writeString(
                directory.resolve("recipe.yaml"),
                "sources: [{name: readings, path: readings.csv}]\ntransformation: [{name: typed, sql: '"
                        + Samples.GOOD_SQL + "'}]\n" + declared);
    }

    private Outcome run(String declared, Object... flags) throws IOException {
        return Outcome.of(Stream.concat(Stream.of("run", recipe(declared)), Stream.of(flags))
                .toArray());
    }

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text);
    }
}
