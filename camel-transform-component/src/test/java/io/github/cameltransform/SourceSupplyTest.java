package io.github.cameltransform;

import static io.github.cameltransform.Recipes.select;
import static io.github.cameltransform.Recipes.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceSupplyTest {
    private static final RunOptions DEFAULTS = RunOptions.defaults();

    public record Order(String id, BigDecimal amount, OffsetDateTime at, List<Integer> parts) {}

    @TempDir
    Path directory;

    private Path write(String name, String content) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a[1].csv",
                "a*.csv",
                "a?.csv",
                "k=7/a.csv",
                "it's.csv",
                "back\\slash.csv",
                "{a,a1}.csv",
                "~/a.csv"
            })
    void aPathIsLiteral(String path) throws IOException {
        write("a1.csv", "k\nwrong\n");
        write(path, "k\nright\n");
        assertThat(text(select("from t", "k:string").source("t", path).run(DEFAULTS.withSourceRoot(directory))))
                .isEqualTo("k\nright\n");
    }

    @Test
    void aPathCannotLeaveTheRoot() throws IOException {
        Path secret = write("secret.csv", "k\nsecret\n");
        Path inside = write("root/sub/inside.csv", "k\ninside\n");
        Path root = directory.resolve("root");
        Files.createSymbolicLink(root.resolve("out.csv"), secret);
        Files.createSymbolicLink(root.resolve("up"), directory);
        Files.createSymbolicLink(root.resolve("in.csv"), inside);

        for (String path : List.of(
                "../secret.csv",
                "../absent.csv",
                secret.toString(),
                "out.csv",
                "up/secret.csv",
                "sub/../../secret.csv")) {
            assertThat(select("from t", "k:string")
                            .source("t", path)
                            .refusal(DEFAULTS.withSourceRoot(root))
                            .toString())
                    .startsWith("TRANSFORM_SOURCE_INVALID")
                    .contains("leaves the source root");
        }
        for (String path : List.of("in.csv", "sub/../sub/inside.csv", inside.toString())) {
            assertThat(text(select("from t", "k:string").source("t", path).run(DEFAULTS.withSourceRoot(root))))
                    .isEqualTo("k\ninside\n");
        }
    }

    @Test
    void aPathNeedsARoot() {
        assertThat(select("from t", "k:string")
                        .source("t", "pom.xml")
                        .refusal(DEFAULTS)
                        .detail())
                .contains("no source root");
    }

    @Test
    void dataGoesToTheOneSourceThatHasNone() {
        Recipes both = select("from a union all from b", "k:string").source("a").source("b");
        RunOptions data = DEFAULTS.withData(SourceData.text("k\n1\n"));

        assertThat(text(both.run(data.withSource("A", SourceData.text("k\n2\n")))))
                .isEqualTo("k\n1\n2\n");
        assertThat(both.refusal(data).detail()).contains("a, b");
        assertThat(both.refusal(DEFAULTS).detail()).contains("source a has no data");
    }

    @Test
    void aMisspeltSourceIsRefusedUnlessItIsOptional() {
        Recipes recipe = select("select 1 as n", "n:integer");
        assertThat(recipe.refusal(DEFAULTS.withSource("t", SourceData.text(""))).source())
                .contains("t");
        assertThat(recipe.run(DEFAULTS.withOptionalSource("t", SourceData.text("")))
                        .rowCount())
                .isEqualTo(1);
    }

    @Test
    void javaRowsKeepTheirSpellingAndTheUnionOfTheirKeys() {
        Order order =
                new Order("007", new BigDecimal("1.10"), OffsetDateTime.parse("2024-03-01T10:00+02:00"), List.of(1, 2));
        List<Object> rows =
                List.of(Map.of("id", ""), order, Map.of("ID", "a\r\n\"b", "late", new BigDecimal("1E-9")), Map.of());
        Table table = select("from t", "id:string amount:string at:string parts:string late:string")
                .source("t")
                .run(DEFAULTS.withData(SourceData.rows(rows)));

        assertThat(Recipes.rows(table))
                .containsExactly(
                        Arrays.asList("", null, null, null, null),
                        Arrays.asList("007", "1.10", "2024-03-01T10:00:00+02:00", "[1,2]", null),
                        Arrays.asList("a\r\n\"b", null, null, null, "0.000000001"),
                        Arrays.asList(null, null, null, null, null));
    }

    @Test
    void noRowsNeedListedColumns() {
        RunOptions empty = DEFAULTS.withData(SourceData.rows(List.of()));
        assertThat(select("from t", "k:string").source("t").refusal(empty).code())
                .isEqualTo(ErrorCode.TRANSFORM_PLAN_INVALID);
        assertThat(text(select("from t", "k:string")
                        .source(Map.of("name", "t", "columns", List.of("k")))
                        .run(empty)))
                .isEqualTo("k\n");
    }

    @Test
    void aRowMustHaveColumns() {
        TransformError error = select("from t", "k:string")
                .source("t")
                .refusal(DEFAULTS.withData(SourceData.rows(List.of(Map.of("k", 1), "text"))));
        assertThat(error.line()).contains(2L);
        assertThat(error.detail()).contains("java.lang.String");
    }

    @Test
    void aFileThatChangesDuringTheRunIsRetryableEvenWithItsSizeAndTimeKept() throws IOException {
        Path file = write("a.csv", "k\n1\n");
        FileTime modified = Files.getLastModifiedTime(file);
        SourceData changesTheFirst = SourceData.stream(() -> {
            Object changed = Files.getAttribute(file, "unix:ctime");
            while (changed.equals(Files.getAttribute(file, "unix:ctime"))) {
                Files.setLastModifiedTime(Files.writeString(file, "k\n2\n"), modified);
            }
            return new ByteArrayInputStream("k\n3\n".getBytes(UTF_8));
        });

        TransformError error = select("from a", "k:string")
                .source("a", "a.csv")
                .source("b")
                .refusal(DEFAULTS.withSourceRoot(directory).withData(changesTheFirst));

        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        assertThat(error.retryable()).isTrue();
    }

    @Test
    void javaValuesLoseNothing() {
        Map<String, Object> row =
                Map.of("at", java.sql.Timestamp.from(Instant.parse("2024-03-01T10:00:00.123456Z")), "f", 0.1f);
        assertThat(text(select("from t", "at:string f:string")
                        .source("t")
                        .run(DEFAULTS.withData(SourceData.rows(List.of(row))))))
                .isEqualTo("at,f\n2024-03-01T10:00:00.123456Z,0.1\n");

        Table json = select("select unnest([to_json('123'), to_json(123)]) as j", "j:json")
                .run();
        assertThat(text(select("from t", "j:json").source("t").run(DEFAULTS.withData(SourceData.rows(json)))))
                .isEqualTo(text(json));
    }

    @Test
    void rowsThatCannotBeFetchedAreTheSourcesFault() {
        Iterable<Object> broken = () -> {
            throw new IllegalStateException("connection reset");
        };
        assertThat(select("from t", "k:string")
                        .source("t")
                        .refusal(DEFAULTS.withData(SourceData.rows(broken)))
                        .toString())
                .startsWith("TRANSFORM_SOURCE_INVALID")
                .contains("connection reset");
    }
}
