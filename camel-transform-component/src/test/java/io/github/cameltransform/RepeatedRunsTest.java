package io.github.cameltransform;

import static io.github.cameltransform.Recipes.errorOf;
import static io.github.cameltransform.Recipes.select;
import static io.github.cameltransform.Recipes.text;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.SqlFunction;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Warm sandboxes, kept bindings and prepared plans: no run may depend on those before it. */
class RepeatedRunsTest {
    private static final Recipe TOTAL = select("select sum(n::integer)::bigint as n from t", "n:integer")
            .source("t")
            .recipe();

    @TempDir
    Path scratch;

    @TempDir
    Path directory;

    private TransformEngine engine;

    @BeforeEach
    void start() {
        engine = TransformEngine.builder()
                .scratchDirectory(scratch)
                .maxConcurrentRuns(4)
                .build();
    }

    @AfterEach
    void idleSandboxesHoldNothingOnDisk() {
        assertThat(scratch).isEmptyDirectory();
        engine.close();
    }

    @Test
    void eachMessageGetsItsOwnRowsAndParametersFromAnyThread() {
        Recipe scaled = select("select sum(n::integer * $by)::bigint as n from t", "n:integer")
                .source("t")
                .member("parameters", List.of(Map.of("name", "by", "type", "integer")))
                .recipe();

        List<CompletableFuture<Void>> senders = IntStream.range(0, 4)
                .mapToObj(sender -> CompletableFuture.runAsync(
                        () -> IntStream.range(sender * 20, sender * 20 + 20).forEach(n -> {
                            RunOptions data = csv("n\n" + n + "\n1\n");
                            assertThat(text(engine.run(TOTAL, data))).isEqualTo("n\n" + (n + 1) + "\n");
                            if (n % 5 == 0) {
                                assertThat(text(engine.run(scaled, data.withParameter("by", n))))
                                        .isEqualTo("n\n" + (n + 1) * n + "\n");
                            }
                        }),
                        work -> new Thread(work).start()))
                .toList();

        senders.forEach(CompletableFuture::join);
    }

    @Test
    void aBadRowFailsAPreparedPlanAsItDoesANewOne() {
        TransformError first = errorOf(() -> engine.run(TOTAL, csv("n\nmany\n")));
        warmUp(TOTAL);

        assertThat(errorOf(() -> engine.run(TOTAL, csv("n\nmany\n"))).toJson()).isEqualTo(first.toJson());
        assertThat(text(engine.run(TOTAL, csv("n\n7\n")))).isEqualTo("n\n7\n");
    }

    @Test
    void aPreparedPlanCanBeCancelledAndTheNextRunIsNot() {
        Recipe counting = select("select count(*) as n from t, range(n::bigint) r(i) where i % 7 = 0", "n:integer")
                .source("t")
                .recipe();
        warmUp(counting);

        RunOptions endless =
                csv("n\n1000000000000\n").withLimits(Limits.defaults().withTimeout(Duration.ofMillis(200)));
        assertThat(errorOf(() -> engine.run(counting, endless)).code()).isEqualTo(ErrorCode.TRANSFORM_LIMIT_EXCEEDED);
        assertThat(text(engine.run(counting, csv("n\n8\n")))).isEqualTo("n\n2\n");
    }

    @Test
    void whatEarlierPlansHeldDoesNotCountAgainstALaterRun() {
        RunOptions small = RunOptions.defaults()
                .withoutVerification()
                .withLimits(Limits.defaults().withMemoryBytes(64 << 20));

        for (int run = 0; run < 15; run++) {
            Recipe listing = select("select len(list(i)) + " + run / 3 + " as n from range(1000000) t(i)", "n:integer")
                    .recipe();
            assertThat(text(engine.run(listing, small))).isEqualTo("n\n" + (1_000_000 + run / 3) + "\n");
        }
    }

    @Test
    void dataOfAnotherShapeIsBoundAgain() {
        Recipe typed = select("from t", "n:integer")
                .source(Map.of("name", "t", "binding", "typed"))
                .recipe();
        warmUp(typed);

        assertThat(text(engine.run(typed, csv("m,n\n1,2\n")))).isEqualTo("n\n2\n");
        assertThat(errorOf(() -> engine.run(typed, csv("n\n1.5\n"))).code())
                .isEqualTo(ErrorCode.TRANSFORM_COLUMN_TYPE_MISMATCH);
        assertThat(text(engine.run(typed, parquet("select 3 as n", "n:integer"))))
                .isEqualTo("n\n3\n");
        assertThat(text(engine.run(typed, parquet("select 4 as n", "n:integer"))))
                .isEqualTo("n\n4\n");
        assertThat(errorOf(() -> engine.run(typed, parquet("select 4.5 as n", "n:decimal")))
                        .code())
                .isEqualTo(ErrorCode.TRANSFORM_COLUMN_TYPE_MISMATCH);
    }

    @Test
    void aQueryOverDataReadsTheClockEachTime() {
        RowQuery clock = RowQuery.of("select epoch_us(now()) as at from dual");

        assertThat(Stream.generate(() -> text(engine.query(clock, SourceData.text("n\n1\n"), RunOptions.defaults())))
                        .limit(4))
                .doesNotHaveDuplicates();
    }

    @Test
    void aDirectoryThatSomeoneElseHasTakenIsNotUsedAgain() throws IOException {
        List<Path> used = new ArrayList<>();
        SqlFunction look = looking(() ->
                Stream.of(scratch.toFile().listFiles(File::isDirectory)).forEach(file -> used.add(file.toPath())));
        try (TransformEngine looking = TransformEngine.builder()
                .scratchDirectory(scratch)
                .function(look)
                .build()) {
            looking.run(
                    select("select look(n) as n from t", "n:string").source("t").recipe(),
                    csv("n\n1\n").withoutVerification());
            Path planted = Files.writeString(Files.createDirectory(used.get(0)).resolve("table"), "not ours");

            assertThat(text(looking.run(TOTAL, csv("n\n7\n")))).isEqualTo("n\n7\n");
            assertThat(planted).hasContent("not ours");
            Files.delete(planted);
            Files.delete(used.get(0));
        }
    }

    @Test
    void cellsAreTheSameInMemoryStagedAndReadInPlace() throws IOException {
        Random random = new Random(8);
        List<String> pieces =
                List.of("a", "\"", ",", "\n", "\\", " ", "é", "\uD83D\uDE00", "\t", "'", "[", "null", "\\u0000");
        List<String> cells = Stream.generate(() -> random.ints(random.nextInt(6), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(joining()))
                .limit(300)
                .map(cell -> "\"" + cell.replace("\"", "\"\"") + "\"")
                .toList();
        Recipe recipe = select("select a from t", "a:string").source("t").recipe();
        List<String> tables = new ArrayList<>();

        for (String title : List.of("", "A title\n\n")) {
            for (int padding : List.of(1, 600, 2000)) {
                String csv = cells.stream()
                        .map(cell -> cell + "," + "x".repeat(padding))
                        .collect(joining("\n", title + "a,b\n", "\n"));
                tables.add(text(engine.run(recipe, csv(csv))));
                tables.add(text(engine.run(
                        recipe,
                        RunOptions.defaults()
                                .withData(SourceData.file(Files.writeString(directory.resolve("t.csv"), csv))))));
            }
        }

        assertThat(tables).containsOnly(tables.get(0));
        assertThat(tables.get(0)).contains("\uD83D\uDE00", "\\u0000");
    }

    @Test
    void twoThreadsGiveTheBytesOfOneAndStopAtTheCeiling() {
        Recipes rows = select(
                "select i % 7 as k, i::varchar as s, (i / 3)::double as f, to_json(i) as j from range(150000) t(i)",
                "k:integer s:string f:float j:json");
        Limits two = Limits.defaults().withThreads(2);
        RunOptions once = RunOptions.defaults().withoutVerification();

        assertThat(engine.run(rows.recipe(), once.withLimits(two)).sha256())
                .isEqualTo(engine.run(rows.recipe(), once).sha256());
        assertThat(errorOf(() -> engine.run(
                                select("from range(1000000000000) t(i)", "i:integer")
                                        .recipe(),
                                once.withLimits(two.withMaxRows(10))))
                        .detail())
                .contains("more than 10 rows");
    }

    private void warmUp(Recipe recipe) {
        IntStream.range(0, 4).forEach(n -> engine.run(recipe, csv("n\n" + n + "\n")));
    }

    private static RunOptions csv(String text) {
        return RunOptions.defaults().withData(SourceData.text(text));
    }

    private static RunOptions parquet(String sql, String columns) {
        Table table = select(sql, columns).run(RunOptions.defaults().withFormat(TableFormat.PARQUET));
        return RunOptions.defaults()
                .withData(SourceData.stream(table::openStream).withFileName("t.parquet"));
    }

    private static SqlFunction looking(Runnable look) {
        return new UnaryFunction("look", ColumnType.STRING, true, value -> {
            look.run();
            return value;
        });
    }
}
