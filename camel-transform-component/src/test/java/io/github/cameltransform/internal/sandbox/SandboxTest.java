package io.github.cameltransform.internal.sandbox;

import static io.github.cameltransform.internal.support.Quote.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.cameltransform.api.ErrorCode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SandboxTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "create table t (i int)|read-only",
                "create view v as select 1|read-only",
                "set TimeZone = 'Europe/Oslo'|locked",
                "set enable_external_access = true|locked",
                "load excel|disabled",
                "from read_text('pom.xml')|disabled"
            })
    void refusesToChangeOrToReachOut(String sql, String words) {
        try (Sandbox sandbox = Sandbox.withoutFiles()) {
            assertThatThrownBy(() -> sandbox.query(sql))
                    .isInstanceOf(DuckDbException.class)
                    .hasMessageContaining(words);
            assertThat(sandbox.query("select 1, null")).containsExactly(List.of("1", ""));
        }
    }

    @Test
    void wallsThatCannotBeSetAreUnconfined() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("set lock_configuration = true");
            assertThatThrownBy(() -> Confinement.ofParser().applyTo(connection))
                    .hasMessageStartingWith("TRANSFORM_ENGINE_UNCONFINED");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullDiskIsRetryable() {
        SQLException full = catchThrowableOfType(SQLException.class, () -> {
            try (Connection connection = Driver.connect()) {
                connection
                        .createStatement()
                        .execute("copy (from range(100000)) to '/dev/full' (format csv, use_tmp_file false)");
            }
        });
        assertThat(DuckDbException.from(full).toError("the run").code())
                .isEqualTo(ErrorCode.TRANSFORM_STORE_UNAVAILABLE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "parquet, row_group_size 2048"})
    void aCopyThatFailsHalfwayAlwaysEnds(String format, @TempDir Path directory) throws SQLException {
        Random random = new Random(1);
        try (Connection connection = Driver.connect()) {
            for (int attempt = 0; attempt < 300; attempt++) {
                String copy =
                        "copy (select if(i < %d, i, error('halfway')) as i from range(100000) r(i)) to %s (format %s)"
                                .formatted(4096 + random.nextInt(30_000), literal(directory + "/rows"), format);
                assertThatThrownBy(() -> connection.createStatement().execute(copy))
                        .hasMessageContaining("halfway");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "join range(300000) b(t) on b.t >= a.t and b.t < a.t + 5",
                "asof join range(300000) b(t) on a.t >= b.t"
            })
    void aSideThatSeemsSmallIsNotJoinedByALoop(String join) {
        try (Sandbox sandbox = Sandbox.withoutFiles()) {
            assertThat(sandbox.query("explain (format json) from range(2) a(t) " + join)
                            .toString())
                    .containsPattern("(IE|ASOF)_JOIN")
                    .doesNotContain("NESTED_LOOP");
        }
    }
}
