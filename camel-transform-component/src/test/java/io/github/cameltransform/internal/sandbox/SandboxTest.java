package io.github.cameltransform.internal.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.cameltransform.api.ErrorCode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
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
            try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
                connection
                        .createStatement()
                        .execute("copy (from range(100000)) to '/dev/full' (format csv, use_tmp_file false)");
            }
        });
        assertThat(DuckDbException.from(full).toError("the run").code())
                .isEqualTo(ErrorCode.TRANSFORM_STORE_UNAVAILABLE);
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
