package io.github.cameltransform;

import static io.github.cameltransform.Recipes.bytes;
import static io.github.cameltransform.Recipes.select;
import static io.github.cameltransform.Recipes.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.RunRecord;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.support.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FileFormatsTest {
    private static final RunOptions DEFAULTS = RunOptions.defaults();
    private static final String COLUMNS = "s:string i:integer d:decimal b:boolean day:date";
    private static final Recipes SAMPLE =
            select("select '=1+1' as s, 7 as i, 1.25 as d, true as b, date '2024-02-29' as day", COLUMNS);
    private static final String SAMPLE_CSV = "s,i,d,b,day\n=1+1,7,1.25,true,2024-02-29\n";
    private static final Recipes COUNT = select(
                    "select count(*) as n, count(v) as filled from t", "n:integer filled:integer")
            .source("t");

    private static RunOptions with(byte[] bytes, String name) {
        return DEFAULTS.withData(SourceData.bytes(bytes).withFileName(name));
    }

    private static byte[] gzip(byte[] content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(content);
        }
        return packed.toByteArray();
    }

    @ParameterizedTest
    @EnumSource
    void everyFormatReadsBackUnderBothBindingsAndPacked(TableFormat format) throws IOException {
        Table written = SAMPLE.run(DEFAULTS.withFormat(format));
        Recipes asText =
                select("from t", COLUMNS.replaceAll(":\\w+", ":string")).source("t");
        Recipes typed = select("select * replace (day::date as day) from t", COLUMNS)
                .source(Map.of("name", "t", "binding", "typed"));

        assertThat(text(asText.run(with(bytes(written), "t." + format.id())))).isEqualTo(SAMPLE_CSV);
        assertThat(text(typed.run(with(gzip(bytes(written)), "T." + format.name() + ".GZ"))))
                .isEqualTo(SAMPLE_CSV);
        assertThat(text(asText.run(
                        DEFAULTS.withData(SourceData.bytes(bytes(written)).withContentType(format.contentType())))))
                .isEqualTo(SAMPLE_CSV);
        assertThat(text(select("from t", COLUMNS)
                        .source(Map.of("name", "t", "binding", "typed"))
                        .run(DEFAULTS.withData(SourceData.rows(written)))))
                .isEqualTo(SAMPLE_CSV);
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "PARQUET", "XLSX"})
    void aTruncatedFileIsNeverReadInPart(TableFormat format) {
        byte[] whole = bytes(select("select md5(i::varchar) as v from range(50) r(i)", "v:string")
                .run(DEFAULTS.withFormat(format)));
        for (int length : List.of(0, 3, whole.length / 2, whole.length - 2)) {
            assertThat(COUNT.refusal(with(Arrays.copyOf(whole, length), "t." + format.id()))
                            .source())
                    .as("%d bytes", length)
                    .contains("t");
        }
    }

    @Test
    void gzipIsReadToItsLastByte() throws IOException {
        byte[] first = gzip("v\na\n".getBytes(UTF_8));
        byte[] second = gzip("b\n".getBytes(UTF_8));
        byte[] both = ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();

        assertThat(text(COUNT.run(with(both, "t.csv.gz")))).endsWith("2,2\n");
        assertThat(text(COUNT.run(with(Arrays.copyOf(both, both.length + 512), "t.csv.gz"))))
                .endsWith("2,2\n");
        IntStream.range(2, both.length)
                .filter(length -> length != first.length)
                .forEach(length -> assertThat(COUNT.refusal(with(Arrays.copyOf(both, length), "t.csv.gz"))
                                .detail())
                        .as("%d bytes", length)
                        .contains("gzip"));
    }

    @Test
    void damageInsideParquetIsTheSourcesFault() {
        byte[] file = bytes(select("select md5(i::varchar) as v from range(500) r(i)", "v:string")
                .run(DEFAULTS.withFormat(TableFormat.PARQUET)));
        Arrays.fill(file, 4, 60, (byte) 0xFF);
        assertThat(select("from t", "v:string")
                        .source("t")
                        .refusal(with(file, "t.parquet"))
                        .code())
                .isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
    }

    @Test
    void aParquetDecimalThatWouldLoseDigitsIsRefused() throws IOException {
        byte[] file = Files.readAllBytes(Path.of("src/test/resources/wide-decimal.parquet"));
        assertThat(select("from t", "d:string")
                        .source("t")
                        .refusal(with(file, "t.parquet"))
                        .detail())
                .contains("column d has decimals of 76 digits", "Write it as text");
    }

    @Test
    void aLargeCleanFileIsReadWhereItLies(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("t.csv"), "k,v\n" + "é,\"b\"\n".repeat(400_000));
        RunOptions noRoomForACopy =
                DEFAULTS.withLimits(Limits.defaults().withScratchBytes(10_000)).withData(SourceData.file(file));
        assertThat(text(COUNT.run(noRoomForACopy))).endsWith("400000,400000\n");
    }

    @Test
    void whatComesLateInALargeFileIsStillNoticed() {
        String clean = "k,v\n" + "a,b\n".repeat(400_000);
        assertThat(text(COUNT.run(with((clean + ",\r\nc,\n").getBytes(UTF_8), "t.csv"))))
                .endsWith("400001,400000\n");

        RunOptions shifted = with((clean + "c,d,\n").getBytes(UTF_8), "t.csv");
        Recipes firstRow = select("select k from t limit 1", "k:string").source("t");
        assertThat(firstRow.refusal(shifted).line()).contains(400_002L);
        assertThat(Recipes.ENGINE.check(firstRow.recipe(), shifted).problems())
                .containsExactly(firstRow.refusal(shifted));
    }

    @Test
    void aLongCellIsRead() {
        String cell = "é\n".repeat(1_500_000);
        assertThat(text(select("select len(v) as n from t", "n:integer")
                        .source("t")
                        .run(with(("k,v\na,\"" + cell + "\"\n").getBytes(UTF_8), "t.csv"))))
                .isEqualTo("n\n3000000\n");
    }

    @Test
    void whatWasSettledIsRecordedAndWhatWasSkippedIsAWarning() {
        RunRecord record = select("from t", "day:string")
                .source(Map.of("name", "t", "binding", "typed"))
                .run(with("Export of May\n\nday;n\n01/02/2024;1\n".getBytes(UTF_8), "t.csv"))
                .runRecord();

        JsonNode dialect = Json.parse(record.toJson()).at("/sources/0/dialect");
        assertThat(dialect.path("delimiter").asText()).isEqualTo(";");
        assertThat(dialect.path("skip").asInt()).isEqualTo(2);
        assertThat(record.warnings())
                .satisfiesExactly(
                        title -> assertThat(title).contains("source t", "line 1 (Export of May)"),
                        dates -> assertThat(dates).contains("column day", "csv.date_format"));
    }

    @Test
    void whatMayNotBeDataStaysButIsAWarning() {
        Recipes recipe = select("from t", "k:string v:string").source("t");
        Table table = recipe.run(with("k, v\na, 1\nTotal, 1\n,\n".getBytes(UTF_8), "t.csv"));
        assertThat(text(table)).isEqualTo("k,v\nTotal, 1\na, 1\n");
        assertThat(table.runRecord().warnings())
                .satisfiesExactly(
                        padding -> assertThat(padding).contains("a space follows"),
                        total -> assertThat(total).contains("looks like a total"));

        Table workbook =
                select("select 'Total' as k, '1' as v", "k:string v:string").run(DEFAULTS.withFormat(TableFormat.XLSX));
        assertThat(recipe.run(with(bytes(workbook), "t.xlsx")).runRecord().warnings())
                .singleElement()
                .asString()
                .contains("total");
        assertThat(recipe.run(with("k, v\nTotally,1\n".getBytes(UTF_8), "t.csv"))
                        .runRecord()
                        .warnings())
                .isEmpty();
    }

    @Test
    void spreadsheetSafetyChangesOnlyTheBytesOfText() {
        Table table = select(
                        "select unnest(['=1', '+1', '-1', '@a', chr(9), '', 'a=']) as \"=k\", -1 as n",
                        "=k:string n:integer")
                .run(DEFAULTS.withSpreadsheetSafety());
        assertThat(text(table)).isEqualTo("'=k,n\n\"\",-1\n'\t,-1\n'+1,-1\n'-1,-1\n'=1,-1\n'@a,-1\na=,-1\n");
        assertThat(Recipes.rows(table)).contains(List.of("=1", -1L));
    }

    @ParameterizedTest
    @EnumSource
    void rejectsAreATableInTheSameFormat(TableFormat format) {
        Table table = select("select i as failed_check from range(4) r(i)", "failed_check:integer")
                .member(
                        "checks",
                        Stream.of("failed_check > 0", "failed_check % 2 = 1")
                                .map(check -> Map.of("assert", check, "on_failure", "reject"))
                                .toList())
                .run(DEFAULTS.withFormat(format));

        Table rejects = table.rejects().orElseThrow();
        assertThat(Recipes.rows(table)).containsExactly(List.of(1L), List.of(3L));
        assertThat(rejects.format()).isEqualTo(format);
        assertThat(rejects.columns()).extracting(Column::name).containsExactly("failed_check", "failed_check_");
        assertThat(Recipes.rows(rejects))
                .containsExactly(List.of(0L, "failed_check > 0"), List.of(2L, "failed_check % 2 = 1"));
        assertThat(table.runRecord().warnings()).singleElement().asString().startsWith("2 rows rejected");
        assertThat(Json.parse(table.runRecord().toJson()).findValuesAsText("failures"))
                .containsExactly("1", "2");
    }
}
