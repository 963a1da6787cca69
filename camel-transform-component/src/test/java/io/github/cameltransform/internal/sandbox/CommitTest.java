package io.github.cameltransform.internal.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitTest {
    private static final int COMMITS = 50;

    @Test
    void aCancelDoesNotReachACommit(@TempDir Path directory) throws InterruptedException {
        Database database = new Database(Optional.of(directory.resolve("file.duckdb")));
        try (Sandbox sandbox = database.connect(new ScratchSpace(directory), Limits.defaults(), List.of(), () -> {})) {
            sandbox.inWriteTransaction(() -> sandbox.update("create table t (i bigint)"));

            for (int i = 0; i < COMMITS; i++) {
                insertAndCancelWhileItCommits(sandbox);
            }

            assertThat(sandbox.query("select count(*) from t")).containsExactly(List.of(String.valueOf(COMMITS)));
        } finally {
            database.close();
        }
    }

    private static void insertAndCancelWhileItCommits(Sandbox sandbox) throws InterruptedException {
        CompletableFuture<Void> cancelling = new CompletableFuture<>();
        CompletableFuture<Void> committed = new CompletableFuture<>();
        Thread canceller = new Thread(() -> {
            cancelling.complete(null);
            while (!committed.isDone()) {
                sandbox.cancel();
            }
        });
        try {
            sandbox.inWriteTransaction(() -> {
                long rows = sandbox.update("insert into t values (1)");
                canceller.start();
                cancelling.join();
                return rows;
            });
        } finally {
            committed.complete(null);
        }
        canceller.join();
    }
}
