package io.github.cameltransform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchException;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.ResourceHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** No way of naming a file that this process has locked lets a second process in. */
@DisabledOnOs(OS.WINDOWS)
class LockedFilesTest extends ProjectFixture {
    private static final RunOptions OPTIONS = RunOptions.defaults();
    private static final String REFUSAL = "which this process has locked";

    @TempDir
    Path scratch;

    static final class Probe {
        private Probe() {}

        public static void main(String[] files) throws IOException {
            for (String file : files) {
                try (FileChannel channel = FileChannel.open(Path.of(file), StandardOpenOption.WRITE)) {
                    System.out.println(channel.tryLock() == null ? "locked" : "free");
                }
            }
        }
    }

    @Test
    void theEngineDoesNotOpenItsDatabaseAgain() throws Exception {
        rows("create table t (n int)", OPTIONS.withWrites());
        Path hard = Files.createLink(project.resolve("hard.parquet"), database());
        Path soft = Files.createSymbolicLink(project.resolve("soft.xlsx"), database());
        RunOptions here = OPTIONS.withSourceRoot(project);

        List<TransformError> errors = new ArrayList<>();
        for (Path file : List.of(database(), hard, soft, Path.of(database() + ".wal"))) {
            SourceData data = SourceData.file(file);
            Stream.<Runnable>of(
                            () -> engine.run(reading("path: " + file.getFileName()), here),
                            () -> engine.run(reading("kind: collection, glob: '" + file.getFileName() + "*'"), here),
                            () -> engine.query(RowQuery.of("from dual"), data, OPTIONS),
                            () -> engine.insert(database(), "t", data, OPTIONS),
                            () -> engine.draft(file, Map.of(), OPTIONS),
                            () -> Recipe.read(file))
                    .forEach(call -> errors.add(Recipes.errorOf(call)));
        }
        Files.createLink(Files.createDirectory(project.resolve("seeds")).resolve("s.csv"), database());
        errors.add(failure());

        assertThat(toAnotherProcess(database())).containsExactly("locked");
        assertThat(errors).allSatisfy(error -> assertThat(error.detail()).contains(REFUSAL, "execute"));
        engine.close();
        assertThat(toAnotherProcess(database())).containsExactly("free");
        assertThat(Recipes.errorOf(() -> Recipe.read(database())).detail()).doesNotContain(REFUSAL);
    }

    @Test
    void aRouteDoesNotOpenTheDatabaseAgain() throws Exception {
        rows("create table t (n int)", OPTIONS.withWrites());
        GenericFile<File> polled = new GenericFile<>();
        polled.setFile(database().toFile());

        List<Exception> failures = new ArrayList<>();
        try (CamelContext camel = new DefaultCamelContext()) {
            camel.start();
            List<Object> bodies = List.of(
                    database(),
                    database().toFile(),
                    polled,
                    database().toUri().toURL(),
                    ResourceHelper.resolveResource(camel, "file:" + database()));
            for (Object body : bodies) {
                for (String uri : List.of("transform:run", "transform:replay")) {
                    failures.add(camel.createProducerTemplate()
                            .send(uri, exchange -> exchange.getMessage().setBody(body))
                            .getException());
                }
            }
            for (String option : List.of("run?recipe=", "query?query=resource:")) {
                failures.add(catchException(() -> camel.getEndpoint("transform:" + option + "file:" + database())
                        .createProducer()
                        .start()));
            }
        }

        assertThat(toAnotherProcess(database())).containsExactly("locked");
        assertThat(failures)
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(TransformException.class)
                        .hasMessageContaining(REFUSAL));
    }

    @Test
    void aDatabaseIsNeitherOpenedUnderASecondNameNorPublishedOver() throws Exception {
        Path file = project.resolve("result.csv");
        engine.execute(file, "create table t (n int)", OPTIONS.withWrites());
        Files.createLink(database(), file);

        assertThat(Recipes.errorOf(() -> rows("from t")).detail()).contains(REFUSAL);
        RunOptions publishing = OPTIONS.withPublishTo(project).withData(SourceData.text("n\n1\n"));
        assertThat(Recipes.errorOf(() -> engine.run(reading(""), publishing)).detail())
                .contains(REFUSAL);
        assertThat(toAnotherProcess(file)).containsExactly("locked");
    }

    @Test
    void theLocksOfAPublishingRunAreNoSources() throws Exception {
        Semaphore reading = new Semaphore(0);
        Semaphore mayEnd = new Semaphore(0);
        SourceData slow = SourceData.stream(() -> {
            reading.release();
            mayEnd.acquireUninterruptibly();
            return new ByteArrayInputStream("n\n1\n".getBytes(UTF_8));
        });
        engine.close();
        engine = TransformEngine.builder().scratchDirectory(scratch).build();
        rows("create table t (n int)", OPTIONS.withWrites());
        List<Path> locks;
        try (Stream<Path> files = Files.list(scratch)) {
            locks = Stream.concat(
                            files.filter(file -> file.toString().endsWith(".lock")),
                            Stream.of(project.resolve(".result.lock")))
                    .toList();
        }
        CompletableFuture<?> run = CompletableFuture.runAsync(
                () -> engine.run(reading(""), OPTIONS.withPublishTo(project).withData(slow)));
        reading.acquire();
        try {
            List<TransformError> errors = locks.stream()
                    .map(lock ->
                            Recipes.errorOf(() -> engine.run(reading(""), OPTIONS.withData(SourceData.file(lock)))))
                    .toList();

            assertThat(toAnotherProcess(locks.toArray(Path[]::new)))
                    .hasSizeGreaterThan(1)
                    .containsOnly("locked");
            assertThat(errors).allSatisfy(error -> assertThat(error.detail()).contains(REFUSAL));
        } finally {
            mayEnd.release();
            run.join();
        }
    }

    @Test
    void aFileIsNotLockedWhileARunMayStillCloseIt() {
        write("warehouse.duckdb", "n\n1\n");
        List<TransformError> errors = new ArrayList<>();
        UnaryFunction opening = new UnaryFunction("opening", ColumnType.INTEGER, true, value -> {
            errors.add(Recipes.errorOf(() -> rows("select 1")));
            return value;
        });
        try (TransformEngine other = TransformEngine.builder().function(opening).build()) {
            other.run(
                    Recipe.of(reading("").text().replace("select n", "select opening(n::bigint)::varchar as n")),
                    OPTIONS.withoutVerification().withData(SourceData.file(database())));
        }

        assertThat(errors).isNotEmpty().allSatisfy(error -> {
            assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_STORE_UNAVAILABLE);
            assertThat(error.detail()).contains("is being read");
        });
    }

    private static Recipe reading(String origin) {
        return Recipe.of("""
                sources: [{name: t, %s}]
                transform: {engine: duckdb_sql, steps: [{step_id: s, sql: select n from t}]}
                table: {name: result, columns: [{name: n, type: string}]}
                """.formatted(origin));
    }

    private List<String> toAnotherProcess(Path... files) throws Exception {
        Process probe = Children.java(
                        Probe.class,
                        scratch,
                        Stream.of(files).map(Path::toString).toArray(String[]::new))
                .start();
        List<String> answers = probe.inputReader(UTF_8)
                .lines()
                .filter(line -> line.matches("locked|free"))
                .toList();
        assertThat(probe.waitFor()).isZero();
        return answers;
    }
}
