package io.github.cameltransform;

import static io.github.cameltransform.Recipes.ENGINE;
import static io.github.cameltransform.Recipes.select;
import static io.github.cameltransform.Recipes.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.io.Sha256;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ZipSourcesTest {
    private static final String ONE = "k\n1\n";
    private static final String TWO = "k\n2\n";

    private static Recipes reading(Object... members) {
        Map<String, Object> source = new HashMap<>(Map.of("name", "t"));
        for (int i = 0; i < members.length; i += 2) {
            source.put(members[i].toString(), members[i + 1]);
        }
        return select("from t", source.containsKey("kind") ? "page_id:string k:string" : "k:string")
                .source(source);
    }

    private static RunOptions given(byte[] zip) {
        return RunOptions.defaults().withData(SourceData.bytes(zip).withFileName("t.zip"));
    }

    private static byte[] table(TableFormat format) {
        return Recipes.bytes(
                select("select '1' as k", "k:string").run(RunOptions.defaults().withFormat(format)));
    }

    private static ByteBuffer directoryOf(byte[] zip) {
        int start = new String(zip, ISO_8859_1).indexOf("PK\1\2");
        return ByteBuffer.wrap(zip, start, zip.length - start).slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    @ParameterizedTest
    @EnumSource(TableFormat.class)
    void theOnlyFileIsReadInTheFormatOfItsName(TableFormat format) {
        byte[] zip = Zips.of(
                "out/",
                "",
                "out/a." + format.id(),
                table(format),
                "__MACOSX/out/a.csv",
                "x",
                ".git/b.csv",
                "x",
                "out/.DS_Store",
                "x");
        assertThat(text(reading().run(given(zip)))).isEqualTo(ONE);
        assertThat(text(reading("format", format.id()).run(RunOptions.defaults().withData(SourceData.bytes(zip)))))
                .isEqualTo(ONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.csv          | a.csv          | old/a.csv
            a[1].csv       | a[1].csv       | a1.csv
            orders-*.csv   | x/orders-1.csv | orders-x/y.csv
            x/*.csv        | x/a.csv        | x/y/a.csv
            **/y/?.csv     | y/a.csv        | y/ab.csv
            {a,b}[!0-4].*  | b7.csv         | b3.csv
            x/a.csv        | x\\a.csv       | a.csv
            é.csv          | e\u0301.csv    | e.csv
            a.csv          | ../../a.csv    | b.csv
            a.csv          | ./a.csv        | .a.csv
            """)
    void entryPicksOne(String entry, String picked, String other) {
        assertThat(text(reading("entry", entry).run(given(Zips.of(other, TWO, picked, ONE)))))
                .isEqualTo(ONE);
    }

    @Test
    void anEntryIsJudgedByItsBytesAsAFileIs() {
        assertThat(reading()
                        .refusal(given(Zips.of("export", "<html>\n<body>Sign in</body>\n</html>")))
                        .detail())
                .contains("zip entry export", "HTML page");
        assertThat(reading().refusal(given(Zips.of("a.pdf", "%PDF-1.4\nk\n"))).detail())
                .contains("PDF document");
        assertThat(text(reading().run(given(Zips.of("a.xml", ONE))))).isEqualTo(ONE);
        assertThat(text(reading("xml", Map.of("records", "/a/b")).run(given(Zips.of("export", "<a><b k='1'/></a>")))))
                .isEqualTo(ONE);
        assertThat(text(reading("json", Map.of("records", "$.a[*]"))
                        .run(given(Zips.of("export", "{\"a\": [{\"k\": 1}]}")))))
                .isEqualTo(ONE);
        assertThat(text(reading("fixed", Map.of("columns", Map.of("k", "2"))).run(given(Zips.of("a.txt", "D1\n")))))
                .isEqualTo(ONE);
    }

    @Test
    void aBodyThatNothingCallsAZipIsReadOnceItsFormatOrEntryIsStated() {
        RunOptions body = RunOptions.defaults().withData(SourceData.bytes(Zips.of("a.csv", ONE)));

        assertThat(reading().refusal(body).detail())
                .contains("It holds: a.csv", "State the format of the file inside, or in a recipe its entry");
        assertThat(text(reading("format", "csv").run(body))).isEqualTo(ONE);
        assertThat(text(reading().run(body.withInputFormat(InputFormat.CSV)))).isEqualTo(ONE);
        assertThat(text(reading("entry", "a.csv").run(body))).isEqualTo(ONE);
    }

    @Test
    void initPassesOverALargerManual(@TempDir Path root) throws IOException {
        Path zip =
                Files.write(root.resolve("t.zip"), Zips.of("Manual.PDF", "%PDF-1.4" + " ".repeat(100), "a.dat", ONE));

        assertThat(Recipes.ENGINE.draft(zip, Map.of(), RunOptions.defaults()).text())
                .contains("entry: a.dat", "besides documents and images", "not read: Manual.PDF");
    }

    @Test
    void entriesAreACollectionsPagesInTheOrderOfTheirNames() {
        byte[] zip =
                Zips.packed(Charset.forName("IBM437"), ZipEntry.STORED, "ö.csv", TWO, "read.me", "x", "../a.csv", ONE);
        Table table = select("from t", "page_id:string page_ordinal:string page_content_sha256:string")
                .source(Map.of("name", "t", "kind", "collection", "entry", "*.csv"))
                .run(given(zip));
        assertThat(text(table)).endsWith("\n../a.csv,0," + Sha256.of(ONE) + "\nö.csv,1," + Sha256.of(TWO) + "\n");
    }

    @Test
    void zipsUnderTheRootArePages(@TempDir Path root) throws IOException {
        Files.write(root.resolve("1.zip"), Zips.of("a.csv", ONE));
        Files.write(root.resolve("2.zip"), Zips.of("a.csv", ONE, "b.csv", TWO));
        RunOptions options = RunOptions.defaults().withSourceRoot(root);
        assertThat(text(reading("kind", "collection", "glob", "*.zip").run(options)))
                .endsWith("\n1.zip,1\n2.zip/a.csv,1\n2.zip/b.csv,2\n");
        assertThat(text(reading("kind", "collection", "path", "2.zip").run(options)))
                .endsWith("k\na.csv,1\nb.csv,2\n");
    }

    @Test
    void anEntryMayBeGzipButNoZip() throws IOException {
        ByteArrayOutputStream gzip = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(gzip)) {
            out.write("{\"k\": 1}".getBytes(UTF_8));
        }
        assertThat(text(reading().run(given(Zips.of("a.json.gz", gzip.toByteArray())))))
                .isEqualTo(ONE);
        assertThat(reading()
                        .refusal(given(Zips.of("a.zip", Zips.of("a.csv", ONE))))
                        .detail())
                .contains("is itself a zip");
    }

    @Test
    void theBytesSayWhetherItIsAnArchive() {
        assertThat(text(reading().run(given(ONE.getBytes(UTF_8))))).isEqualTo(ONE);
        assertThat(reading("entry", "a.csv").refusal(given(ONE.getBytes(UTF_8))).detail())
                .contains("is not a zip");
        assertThat(text(reading("format", "xlsx").run(given(table(TableFormat.XLSX)))))
                .isEqualTo(ONE);
        assertThat(reading("kind", "collection")
                        .refusal(given(table(TableFormat.XLSX)))
                        .detail())
                .contains("is a workbook", "xlsx");
    }

    @Test
    void aZipOfWhichNothingIsSaidIsRefusedByThatName() {
        SourceData unnamed = SourceData.bytes(Zips.of("a.csv", ONE));
        RunOptions options = RunOptions.defaults().withData(unnamed);
        assertThat(reading().refusal(options).detail()).contains("is a zip", "a.csv", "entry");
        assertThat(text(reading("entry", "a.csv").run(options))).isEqualTo(ONE);
        assertThat(text(reading().run(options.withData(unnamed.withContentType("application/zip")))))
                .isEqualTo(ONE);
    }

    @Test
    void aChoiceThatIsNotOneFileIsRefusedWithTheNames() {
        byte[] zip = Zips.of("a.csv", ONE, "b.csv", TWO + "3\n", "c.json", "{}");
        assertThat(reading("entry", "*.csv").refusal(given(zip)).detail())
                .contains("a.csv, b.csv.", "entry: b.csv", "kind: collection");
        assertThat(reading("entry", "d.csv").refusal(given(zip)).detail())
                .contains("no file matching d.csv", "a.csv, b.csv, c.json");
        assertThat(reading("kind", "collection").refusal(given(zip)).detail()).contains("c.json", "State an entry");
        assertThat(reading().refusal(given(Zips.of())).detail()).contains("without a file");
        assertThat(reading("entry", "[z-a]").refusal(given(zip)).detail()).contains("malformed");
        byte[] repeated = new String(zip, ISO_8859_1).replace("b.csv", "a.csv").getBytes(ISO_8859_1);
        assertThat(reading("entry", "a.csv").refusal(given(repeated)).detail()).contains("a.csv twice");
    }

    @ParameterizedTest
    @CsvSource({"8, 1, is encrypted", "10, 12, method 12", "16, 0, checksum", "24, 3, checksum", "24, 5, checksum"})
    void anEntryThatCannotBeReadIsRefusedAndHarmsNoOther(int field, short value, String cause) {
        byte[] zip = Zips.of("a.csv", TWO, "b.csv", ONE);
        directoryOf(zip).putShort(field, value);
        assertThat(reading("entry", "a.csv").refusal(given(zip)).detail())
                .contains("zip entry a.csv of source t", cause);
        assertThat(text(reading("entry", "b.csv").run(given(zip)))).isEqualTo(ONE);
    }

    @Test
    void aLinkIsNotReadAsItsTargetsName() {
        byte[] zip = Zips.of("a.csv", "k");
        directoryOf(zip).put(5, (byte) 3).putShort(40, (short) 0xA1FF);
        assertThat(reading().refusal(given(zip)).detail()).contains("is a link");
    }

    @Test
    void everyCutIsRefusedEvenBehindAZipInside() {
        byte[] zip = Zips.packed(UTF_8, ZipEntry.STORED, "old.zip", Zips.of("a.csv", TWO), "a.csv", ONE);
        for (int length = 1; length < zip.length; length++) {
            assertThat(reading("entry", "a.csv")
                            .refusal(given(Arrays.copyOf(zip, length)))
                            .detail())
                    .contains("zip is cut short");
        }
    }

    @Test
    void damageNeverGivesOtherRows() {
        Random random = new Random(7);
        for (int round = 0; round < 200; round++) {
            byte[] zip = Zips.packed(
                    UTF_8, round % 2 == 0 ? ZipEntry.STORED : ZipEntry.DEFLATED, "a.csv", ONE, "b.csv", TWO);
            zip[4 + random.nextInt(zip.length - 4)] = (byte) random.nextInt();
            try {
                assertThat(text(reading("entry", "a.csv").run(given(zip).withoutVerification())))
                        .isEqualTo(ONE);
            } catch (TransformException e) {
                assertThat(e.error().detail()).containsAnyOf("zip", "unpacks to more");
            }
        }
    }

    @Test
    void nothingIsUnpackedPastTheScratchLimit() {
        byte[] megabyte = new byte[1 << 20];
        RunOptions options = given(Zips.of("a.csv", megabyte, "b.csv", megabyte));
        assertThat(reading("entry", "a.csv")
                        .refusal(options.withLimits(Limits.defaults().withScratchBytes(1 << 19)))
                        .detail())
                .contains("unpacks to more", "scratchLimit");
        assertThat(reading("kind", "collection")
                        .refusal(options.withLimits(Limits.defaults().withScratchBytes(3 << 19)))
                        .detail())
                .contains("unpacks to more");
    }

    @Test
    void aZip64DirectoryIsSearchedButNotTakenWhole() {
        Object[] entries = IntStream.range(0, 66_000)
                .boxed()
                .flatMap(i -> Stream.of(i + ".csv", ONE))
                .toArray();
        RunOptions options = given(Zips.packed(UTF_8, ZipEntry.STORED, entries));
        assertThat(text(reading("entry", "65999.csv").run(options))).isEqualTo(ONE);
        assertThat(reading("kind", "collection").refusal(options).detail()).contains("66000 files", "at most 20000");
    }

    @Test
    void aRecordNamesTheZipAndReplaysWhateverItIsCalled() throws IOException {
        byte[] zip = Zips.of("a.tsv", "k\tv\n1\t2\n");
        for (Recipes recipe : List.of(reading(), reading("kind", "collection"))) {
            Table table = recipe.run(given(zip));
            String record = table.runRecord().toJson();
            assertThat(record).contains(Sha256.of(new ByteArrayInputStream(zip)), "a.tsv");
            assertThat(ENGINE.replay(
                                    new ByteArrayInputStream(record.getBytes(UTF_8)),
                                    RunOptions.defaults().withSource("t", SourceData.bytes(zip)))
                            .sha256())
                    .isEqualTo(table.sha256());
        }
    }

    @Test
    void anUnchangedRefreshUnpacksNothing(@TempDir Path published) {
        RunOptions options = given(Zips.of("a.csv", ONE + "\n".repeat(1 << 20))).withPublishTo(published);
        assertThat(reading().run(options).runRecord().changed()).isTrue();
        assertThat(reading()
                        .run(options.withLimits(Limits.defaults().withScratchBytes(1 << 19)))
                        .runRecord()
                        .changed())
                .isFalse();
    }

    @ParameterizedTest
    @EnumSource(TableFormat.class)
    void initTakesTheLargestEntryOrTheStatedOne(TableFormat format, @TempDir Path root) throws IOException {
        Path zip = Files.write(
                root.resolve("download"),
                Zips.of("a." + format.id(), table(format), "x/b[1].csv", TWO + "\n".repeat(9999)));
        RunOptions options = RunOptions.defaults().withSourceRoot(root);
        Recipe largest = ENGINE.draft(zip, Map.of(), options);
        assertThat(largest.text()).contains("other entries were not read: a." + format.id());
        assertThat(text(ENGINE.run(largest, options))).isEqualTo(TWO);
        assertThat(text(ENGINE.run(ENGINE.draft(zip, Map.of("entry", "a.*"), options), options)))
                .isEqualTo(ONE);
    }
}
