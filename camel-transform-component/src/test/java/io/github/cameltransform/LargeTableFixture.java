package io.github.cameltransform;

import static io.github.cameltransform.ContinuousScript.WRITES;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.warehouse.continuous.UnmergedChanges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;

/** A database with a keyed table, big, that is just large enough for its changes to wait. */
abstract class LargeTableFixture extends ProjectFixture {
    RunOptions options = WRITES;

    @BeforeEach
    void createLargeTable() {
        sql("CREATE TABLE big (k Int64 PRIMARY KEY, v String); INSERT INTO big SELECT i, 'old' FROM range(10000) t(i)");
    }

    void reopenWith(long memoryBytes) {
        engine.close();
        engine = TransformEngine.create();
        options =
                WRITES.withLimits(Limits.defaults().withMemoryBytes(memoryBytes).withThreads(2));
        sql("SHOW TRANSFORMS");
    }

    String sql(String statements) {
        return rows(statements, options);
    }

    void insert(int from, int to, String value) {
        engine.insert(
                database(),
                "big",
                SourceData.rows(IntStream.range(from, to)
                        .mapToObj(k -> Map.of("k", k, "v", value))
                        .toList()),
                options);
    }

    /** How many changes of big are in its log alone. */
    long waiting() {
        return UnmergedChanges.of(database(), "main.big");
    }

    /** Fails if the changes were merged at once, since the test would then show nothing. */
    void insertAndLeaveWaiting(int from, int to, String value) {
        insert(from, to, value);
        assertThat(waiting()).as("changes that wait").isGreaterThanOrEqualTo(to - from);
    }

    /** What another program would find if the process died now. */
    String afterACrash(String query) throws IOException, SQLException {
        Path copy = Files.createTempDirectory(project, "crash").resolve("copy.duckdb");
        Files.copy(database(), copy);
        Path log = Path.of(database() + ".wal");
        if (Files.exists(log)) {
            Files.copy(log, Path.of(copy + ".wal"));
        }
        return valueIn(copy, query);
    }

    static String valueIn(Path file, String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getString(1);
        }
    }
}
