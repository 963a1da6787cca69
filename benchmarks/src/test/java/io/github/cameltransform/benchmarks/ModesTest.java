package io.github.cameltransform.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModesTest {
    @Test
    void anUpsertAgreesOnlyAfterTheSameBatches(@TempDir Path directory) throws Exception {
        try (Comparison.Contest contest = Upserts.whole(4000).setUp().in(directory)) {
            contest.prepare();
            contest.baseline();
            assertThat(contest.outputsAgree()).isFalse();

            contest.candidate();
            assertThat(contest.outputsAgree()).isTrue();
        }
    }

    @Test
    void theKillsWouldNoticeALostBatch(@TempDir Path directory) throws Exception {
        try (TransformEngine engine = TransformEngine.create()) {
            KilledTables tables = new KilledTables(directory);
            RunResult first = KilledTables.publish(engine, directory, 0);

            assertThat(tables.faultsAfter(0, first)).isEmpty();
            assertThat(tables.faultsAfter(1, first)).hasSize(5);
        }
    }

    @Test
    void theKillsWouldNoticeRowsThatCameTwice(@TempDir Path directory) throws Exception {
        try (TransformEngine engine = TransformEngine.create()) {
            RunResult result = KilledTables.publish(engine, directory, 0);
            Path partition = directory.resolve(result.tables().get(0).path());
            Files.write(partition, Files.readAllLines(partition).subList(1, 2), StandardOpenOption.APPEND);

            assertThat(new KilledTables(directory).faultsAfter(0, result))
                    .singleElement()
                    .asString()
                    .startsWith("ledger")
                    .endsWith("=1}");
        }
    }
}
