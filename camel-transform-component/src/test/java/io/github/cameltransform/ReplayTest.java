package io.github.cameltransform;

import static io.github.cameltransform.Recipes.ENGINE;
import static io.github.cameltransform.Recipes.errorOf;
import static io.github.cameltransform.Recipes.select;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.support.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
    @TempDir
    Path root;

    private RunOptions underRoot;

    @BeforeEach
    void writeSources() throws IOException {
        Files.writeString(root.resolve("a.csv"), "k\n=1\n");
        Files.writeString(root.resolve("b.csv"), "k\n2\n");
        underRoot = RunOptions.defaults().withSourceRoot(root);
    }

    private static Recipes both() {
        return select("from a union all from b", "k:string")
                .source("a", "a.csv")
                .source("b", "b.csv");
    }

    private static ObjectNode recordOf(Table table) {
        return (ObjectNode) Json.parse(table.runRecord().toJson());
    }

    private static Table replay(Object record, RunOptions options) {
        return ENGINE.replay(new ByteArrayInputStream(record.toString().getBytes(UTF_8)), options);
    }

    @ParameterizedTest
    @EnumSource(TableFormat.class)
    void theRecordDecidesFormatParametersAndClock(TableFormat format) {
        Table first = select("select k || $tail as k, now() as t from a", "k:string t:timestamp")
                .source("a", "a.csv")
                .member("clock", "pinned")
                .member("parameters", List.of(Map.of("name", "tail", "type", "string")))
                .run(underRoot.withFormat(format).withSpreadsheetSafety().withParameter("tail", "!"));

        Table again =
                replay(recordOf(first), underRoot.withParameter("tail", "?").withPublishTo(root.resolve("out")));

        assertThat(Recipes.bytes(again)).isEqualTo(Recipes.bytes(first));
        assertThat(again.runRecord().fingerprint()).isEqualTo(first.runRecord().fingerprint());
        assertThat(root.resolve("out")).doesNotExist();
    }

    @Test
    void aBodyIsReadAsItWasWhateverItsFileIsCalled() throws IOException {
        byte[] body = "[{\"k\": \"é\"}]".getBytes(StandardCharsets.ISO_8859_1);
        Table first = select("from t", "k:string")
                .source("t")
                .run(RunOptions.defaults()
                        .withData(SourceData.bytes(body)
                                .withContentType("application/json")
                                .withCharset(StandardCharsets.ISO_8859_1)));
        SourceData saved = SourceData.file(Files.write(root.resolve("saved.csv"), body));

        assertThat(Recipes.text(replay(recordOf(first), RunOptions.defaults().withSource("t", saved))))
                .isEqualTo("k\né\n");
    }

    @Test
    void aChangedSourceIsNamedEvenIfItCanNoLongerBeRead() throws IOException {
        ObjectNode record = recordOf(both().run(underRoot));
        Files.writeString(root.resolve("b.csv"), "k\n\"unclosed\n");

        TransformError error = errorOf(() -> replay(record, underRoot));

        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_REPLAY_MISMATCH);
        assertThat(error.failedStage()).isEqualTo(Stage.VERIFY);
        assertThat(error.reason()).contains("SOURCE_DIFFERS");
        assertThat(error.source()).contains("b");
    }

    @Test
    void aRenamedPageIsAChangedSource() throws IOException {
        ObjectNode record = recordOf(select("from t", "page_id:string")
                .source(Map.of("name", "t", "kind", "collection", "glob", "*.csv"))
                .run(underRoot));
        Files.move(root.resolve("b.csv"), root.resolve("c.csv"));

        assertThat(errorOf(() -> replay(record, underRoot)).detail()).contains("new pages: c.csv; missing: b.csv");
    }

    @Test
    void anotherEngineIsBlamedOnlyWhenTheBytesDiffer() {
        ObjectNode record = recordOf(both().run(underRoot));
        ObjectNode fromAnother = record.deepCopy();
        fromAnother.withObject("/engine").put("duckdb", "v1.0.0");
        assertThat(replay(fromAnother, underRoot)).hasSize(2);

        record.withObject("/table").put("sha256", "0");
        fromAnother.withObject("/table").put("sha256", "0");

        assertThat(errorOf(() -> replay(record, underRoot)).reason()).contains("RESULT_DIFFERS");
        assertThat(errorOf(() -> replay(fromAnother, underRoot))).satisfies(error -> {
            assertThat(error.reason()).contains("ENGINE_DIFFERS");
            assertThat(error.detail()).contains("v1.0.0");
        });
    }

    @Test
    void aRecordBringsNoRootNoThreadsAndNoUnvettedSql() {
        ObjectNode record = recordOf(both().run(underRoot));
        assertThat(errorOf(() -> replay(record, RunOptions.defaults())).code())
                .isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);

        record.withObject("/options").put("threads", 64);
        assertThat(recordOf(replay(record, underRoot)).at("/options/threads").asInt())
                .isOne();

        record.put(
                "recipe", select("from read_csv('a.csv')", "k:string").recipe().text());
        assertThat(errorOf(() -> replay(record, underRoot)).code()).isEqualTo(ErrorCode.TRANSFORM_PLAN_INVALID);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "{", "{\"record_version\": 1}", "{\"record_version\": 2}", "sources: []"})
    void whatIsNoRecordIsRefused(String text) {
        assertThat(errorOf(() -> replay(text, underRoot)).code()).isEqualTo(ErrorCode.RUN_RECIPE_INVALID);
    }

    @Test
    void aMisshapenMemberIsNeverAnInternalError() {
        ObjectNode sound = recordOf(both().run(underRoot));
        for (String pointer : List.of(
                "/recipe",
                "/parameters",
                "/engine/release",
                "/options/format",
                "/options/threads",
                "/sources",
                "/sources/0/size",
                "/sources/1/read_as/encoding",
                "/table/sha256")) {
            ObjectNode record = sound.deepCopy();
            int last = pointer.lastIndexOf('/');
            ((ObjectNode) record.at(pointer.substring(0, last))).put(pointer.substring(last + 1), -0.5);
            assertThat(errorOf(() -> replay(record, underRoot)).code())
                    .as(pointer)
                    .isEqualTo(ErrorCode.RUN_RECIPE_INVALID);
        }
    }
}
