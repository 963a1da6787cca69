package io.github.cameltransform.internal.warehouse.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.table.Contract;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryFormatTest {
    private static final Path SAMPLE = Path.of("src/test/resources/formats/database-1/warehouse.duckdb.gz");

    @Test
    void theReleasedSampleIsWrittenBackAsItWasRead(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("sample.duckdb");
        try (InputStream bytes = new GZIPInputStream(Files.newInputStream(SAMPLE))) {
            Files.copy(bytes, file);
        }
        Set<String> kinds = new HashSet<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
                java.sql.Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("select kind, state from _transform.continuous")) {
            while (rows.next()) {
                kinds.add(rows.getString(1));
                String written = RegistryFormat.write(RegistryFormat.read(rows.getString(1), rows.getString(2)));
                // The sample's tables lack these two members, which are then zero.
                assertThat(written.replace(",\"unmerged\":0,\"unmergedBytes\":0", ""))
                        .isEqualTo(rows.getString(2));
            }
        }
        assertThat(kinds).containsExactlyInAnyOrder("table", "transform", "subscriber");
    }

    @Test
    void eachMemberHasItsReleasedNameAndPlace() {
        assertStoredAs(
                "table",
                new LoggedTable(
                        new TableName("s", "t\"é"),
                        List.of(new Contract.Returned("k", "BIGINT")),
                        List.of("k"),
                        3,
                        2,
                        1),
                """
                {"name":{"schema":"s","name":"t\\"é"},"columns":[{"name":"k","engineType":"BIGINT"}],"key":["k"],\
                "position":3,"unmerged":2,"unmergedBytes":1}""");
        assertStoredAs(
                "transform",
                new Transform(
                        "n",
                        new Transform.Definition("a", "b", "c\nd", List.of("k", "v"), List.of("")),
                        TransformStatus.State.FAILED,
                        2,
                        1,
                        "e"),
                """
                {"name":"n","definition":{"source":"a","target":"b","body":"c\\nd","columns":["k","v"],"keyOrigins":[""]},\
                "state":"FAILED","position":2,"rowsEmitted":1,"lastError":"e"}""");
        assertStoredAs("subscriber", new Subscriber("n", "t", Long.MIN_VALUE, 2, 1), """
                {"name":"n","table":"t","registration":-9223372036854775808,"position":2,"copiedLeft":1}""");
    }

    private static void assertStoredAs(String kind, Registry.Entry entry, String json) {
        assertThat(RegistryFormat.write(entry)).isEqualTo(json);
        assertThat(RegistryFormat.read(kind, json)).isEqualTo(entry);
    }
}
