package io.github.cameltransform;

import static io.github.cameltransform.Recipes.errorOf;
import static io.github.cameltransform.Recipes.select;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RetryableTransformException;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CeilingsTest {
    private static final Recipe ENDLESS = select(
                    "select max(md5(i::varchar)) as k from range(100000000000) r(i)", "k:string")
            .recipe();

    @TempDir
    Path scratch;

    private TransformEngine engine;

    @BeforeEach
    void start() {
        engine = TransformEngine.builder()
                .scratchDirectory(scratch)
                .maxConcurrentRuns(1)
                .build();
    }

    @AfterEach
    void nothingIsLeftBehind() {
        assertThat(scratch).isEmptyDirectory();
        engine.close();
    }

    private static RunOptions under(UnaryOperator<Limits> change) {
        return RunOptions.defaults().withLimits(change.apply(Limits.defaults()));
    }

    @Test
    void rowsUpToTheCeilingPassAndAnEndlessTableIsCutShort() {
        RunOptions six = under(limits -> limits.withMaxRows(6));
        assertThat(engine.run(select("from range(6) r(i)", "i:integer").recipe(), six)
                        .rowCount())
                .isEqualTo(6);
        TransformError error = errorOf(() ->
                engine.run(select("from range(100000000000) r(i)", "i:integer").recipe(), six));
        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_LIMIT_EXCEEDED);
        assertThat(error.detail()).contains("maxRows");
    }

    @Test
    void aLongQueryIsCancelled() {
        TransformError error =
                errorOf(() -> engine.run(ENDLESS, under(limits -> limits.withTimeout(Duration.ofSeconds(1)))));
        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_LIMIT_EXCEEDED);
        assertThat(error.detail()).contains("timeout");
        assertThat(error.retryable()).isFalse();
    }

    @Test
    void tooLittleMemoryNamesTheOption() {
        Recipe hungry = select("select len(list(md5(i::varchar))) as n from range(20000000) r(i)", "n:integer")
                .recipe();
        TransformError error = errorOf(() -> engine.run(hungry, under(limits -> limits.withMemoryBytes(32 << 20))));
        assertThat(error.code()).isEqualTo(ErrorCode.RUN_EXECUTION_FAILED);
        assertThat(error.reason()).contains("OUT_OF_MEMORY_ERROR");
        assertThat(error.detail()).contains("memoryLimit");
    }

    @Test
    void aSortLargerThanMemorySpills() {
        Recipe sort = select("select md5(i::varchar) as k from range(1500000) r(i)", "k:string")
                .recipe();
        assertThat(engine.run(sort, under(limits -> limits.withMemoryBytes(48 << 20)))
                        .rowCount())
                .isEqualTo(1_500_000);
    }

    // The cancel meets the write at another point each time.
    @RepeatedTest(10)
    void aResultLargerThanScratchSpaceIsRefused() {
        Recipe large = select("from range(100000) r(i)", "i:integer").recipe();
        TransformError error = errorOf(() -> engine.run(large, under(limits -> limits.withScratchBytes(100_000))));
        assertThat(error.reason()).contains("OUT_OF_MEMORY_ERROR");
        assertThat(error.detail()).contains("scratchLimit");
    }

    @Test
    void anEndlessStreamStopsAtTheScratchCeiling() {
        SourceData endless = SourceData.stream(() -> new InputStream() {
            @Override
            public int read() {
                return '\n';
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                Arrays.fill(buffer, offset, offset + length, (byte) '\n');
                return length;
            }
        });
        Recipe recipe = select("from t", "k:string").source("t").recipe();
        TransformError error = errorOf(() -> engine.run(
                recipe, under(limits -> limits.withScratchBytes(1 << 20)).withData(endless)));
        assertThat(error.reason()).contains("OUT_OF_MEMORY_ERROR");
        assertThat(error.failedStage()).isEqualTo(Stage.SOURCE);
    }

    @Test
    void aStalledStreamStopsAtTheTimeout() throws IOException {
        try (PipedOutputStream silent = new PipedOutputStream()) {
            RunOptions options = under(limits -> limits.withTimeout(Duration.ofSeconds(1)))
                    .withData(SourceData.stream(() -> new PipedInputStream(silent)));
            TransformError error = errorOf(
                    () -> engine.run(select("from t", "k:string").source("t").recipe(), options));
            assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_LIMIT_EXCEEDED);
        }
    }

    @Test
    void aThousandStepsRunAndOneMoreIsRefused() {
        Recipes chain = new Recipes().step("s0", "select 0 as n").columns("n:integer");
        IntStream.range(1, 1000).forEach(i -> chain.step("s" + i, "select n + 1 as n from s" + (i - 1)));
        assertThat(Recipes.text(engine.run(chain.recipe(), RunOptions.defaults())))
                .isEqualTo("n\n999\n");
        assertThat(chain.step("more", "from s999")
                        .refusal(RunOptions.defaults())
                        .code())
                .isEqualTo(ErrorCode.TRANSFORM_LIMIT_EXCEEDED);
    }

    @Test
    void stepsThatEachReadTheLastOneTwiceDoNotDouble() {
        Recipes chain = new Recipes().step("s0", "select 7 as n").columns("n:integer");
        IntStream.range(1, 40)
                .forEach(i -> chain.step("s" + i, "select n from s%1$d a join s%1$d b using (n)".formatted(i - 1)));
        assertThat(Recipes.text(engine.run(chain.recipe(), RunOptions.defaults())))
                .isEqualTo("n\n7\n");
    }

    static Stream<Supplier<Recipe>> oversized() {
        String aliases = IntStream.range(1, 40)
                .mapToObj(i -> "a%d: &a%1$d [*a%d, *a%2$d]".formatted(i, i - 1))
                .collect(joining("\n"));
        return Stream.of(
                () -> Recipe.of("#".repeat((8 << 20) + 1)),
                () -> Recipe.read(new ByteArrayInputStream(new byte[(8 << 20) + 1])),
                () -> Recipe.of("{\"a\":".repeat(200_000)),
                () -> Recipe.of("[".repeat(200_000)),
                () -> Recipe.of("a0: &a0 [x]\n" + aliases),
                () -> Recipe.of(
                        "a0: &a0 {k: v}\n" + aliases.replace("[", "{<<: [").replace("]", "]}")),
                () -> Recipe.of("a: " + "{<<: ".repeat(200_000)),
                () -> select("select " + "(".repeat(101) + "1" + ")".repeat(101) + " as n", "n:integer")
                        .recipe(),
                () -> select("select " + "1 + ".repeat(5000) + "1 as n", "n:integer")
                        .recipe(),
                () -> select("select 1 as n from " + "t,".repeat(20_000) + "t", "n:integer")
                        .recipe());
    }

    @ParameterizedTest
    @MethodSource("oversized")
    void oversizedRecipesAreRefused(Supplier<Recipe> recipe) {
        assertThat(errorOf(() -> engine.run(recipe.get(), RunOptions.defaults()))
                        .code())
                .isEqualTo(ErrorCode.TRANSFORM_LIMIT_EXCEEDED);
    }

    @Test
    void closingCancelsTheRunningAndTheWaiting() {
        List<CompletableFuture<TransformError>> runs = List.of(startEndlessRun(), startEndlessRun());
        await().until(() -> scratch.toFile().list().length > 0);
        engine.close();
        assertThat(runs).allSatisfy(run -> {
            assertThat(run.join().reason()).contains("INTERRUPT_ERROR");
            assertThat(run.join().retryable()).isTrue();
        });
    }

    @Test
    void interruptingTheCallerCancelsItsRun() throws InterruptedException {
        AtomicReference<TransformError> error = new AtomicReference<>();
        Thread caller = new Thread(() -> error.set(errorOf(() -> engine.run(ENDLESS, RunOptions.defaults()))));
        caller.start();
        await().until(() -> scratch.toFile().list().length > 0);
        caller.interrupt();
        caller.join();
        assertThat(error.get().reason()).contains("INTERRUPT_ERROR");
    }

    @Test
    void scratchSpaceThatCannotBeWrittenIsRetryable(@TempDir Path other) throws IOException {
        try (TransformEngine broken = TransformEngine.builder()
                .scratchDirectory(Files.createFile(other.resolve("file")))
                .build()) {
            assertThatThrownBy(() -> broken.run(ENDLESS, RunOptions.defaults()))
                    .isInstanceOf(RetryableTransformException.class)
                    .hasMessageContainingAll("TRANSFORM_STORE_UNAVAILABLE", "scratchDirectory");
        }
    }

    @Test
    void aStartSweepsOnlyWhatDeadOwnersLeft() throws IOException {
        Files.createFile(scratch.resolve("camel-transform-run-1-1-1.lock"));
        Path dead = Files.createDirectories(scratch.resolve("camel-transform-run-1-1-1/1-sandbox"));
        CompletableFuture<TransformError> living = startEndlessRun();
        // A directory and its lock for the dead run, and for each of the living one's derivations.
        await().until(() -> scratch.toFile().list().length == 6);

        TransformEngine.builder().scratchDirectory(scratch).build().close();

        assertThat(dead.getParent()).doesNotExist();
        assertThat(scratch.toFile().list()).hasSize(4);
        engine.close();
        assertThat(living.join().reason()).contains("INTERRUPT_ERROR");
    }

    private CompletableFuture<TransformError> startEndlessRun() {
        return CompletableFuture.supplyAsync(
                () -> errorOf(() -> engine.run(ENDLESS, RunOptions.defaults())), work -> new Thread(work).start());
    }
}
