package io.github.cameltransform.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SuiteTest {
    private final Suite suite =
            new Suite("pair", new Target.AtMost(1.1), Tpch.suite(1).members().subList(0, 2));

    @Test
    void theMeanIsGeometricAndOfTheMembersOnly() {
        List<Measurement> measurements =
                List.of(measured("tpch-q01", 10, 80), measured("other", 1, 999), measured("tpch-q02", 1000, 500));

        assertThat(Report.rows(suite.mean(measurements).orElseThrow()))
                .isEqualTo("| pair | geometric mean of 2 | 3 | 100.0 ms | 200.0 ms | 2.00x | at most 1.10x | no |\n");
    }

    @Test
    void thereIsNoMeanOfSomeMembers() {
        assertThat(suite.mean(List.of(measured("tpch-q01", 10, 80), measured("other", 1, 1))))
                .isEmpty();
    }

    private static Measurement measured(String name, long baselineMillis, long candidateMillis) {
        return new Measurement(
                name,
                Target.NONE,
                "",
                3,
                Duration.ofMillis(baselineMillis),
                Duration.ofMillis(candidateMillis),
                Optional.empty());
    }
}
