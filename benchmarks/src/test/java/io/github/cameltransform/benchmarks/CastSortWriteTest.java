package io.github.cameltransform.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.TableFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CastSortWriteTest {
    @ParameterizedTest
    @ValueSource(strings = {"CSV", "PARQUET"})
    void theOutputsAgreeOnlyOverTheSameData(TableFormat format, @TempDir Path directory) throws Exception {
        try (Comparison.Contest contest =
                CastSortWrite.comparison(format, 1000).setUp().in(directory)) {
            contest.baseline();
            contest.candidate();
            assertThat(contest.outputsAgree()).isTrue();

            Path source = SalesCsv.in(directory, 1000);
            Files.writeString(source, Files.readString(source).replaceFirst("paid", "owed"));
            contest.candidate();
            assertThat(contest.outputsAgree()).isFalse();
        }
    }
}
