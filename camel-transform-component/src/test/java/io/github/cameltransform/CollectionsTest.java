package io.github.cameltransform;

import static io.github.cameltransform.Recipes.select;
import static io.github.cameltransform.Recipes.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.io.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CollectionsTest {
    @TempDir
    Path root;

    private void write(String name, String content) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), content);
    }

    private RunOptions options() {
        return RunOptions.defaults().withSourceRoot(root);
    }

    private static Recipes glob(String glob, String columns) {
        return select("from c", columns).source(Map.of("name", "c", "kind", "collection", "glob", glob));
    }

    @Test
    void pagesAreSortedByPathAndMatchedByName() throws IOException {
        write("pages/b.csv", "Title\n\nV;k\n2;y\n");
        write("pages/a.csv", "k;v\nx;1\n");
        write("pages/.hidden.csv", "junk\n");
        write("pages/sub/c.csv", "k;v\nz;3\n");
        String columns = "k:string v:string page_id:string page_ordinal:string page_url:string";

        assertThat(text(glob("pages/*.csv", columns).run(options())))
                .endsWith("\nx,1,pages/a.csv,0,\ny,2,pages/b.csv,1,\n");
        assertThat(glob("./**/*.csv", columns).run(options()).rowCount()).isEqualTo(3);
    }

    @Test
    void eachDoubleStarMatchesAnyNumberOfFoldersAndLinksAreFollowed() throws IOException {
        for (String page : List.of("p/a/1.csv", "p/a/z/2.csv", "p/y/a/3.csv", "elsewhere/a/4.csv")) {
            write(page, "k\nv\n");
        }
        Files.createSymbolicLink(root.resolve("p/link"), root.resolve("elsewhere"));
        assertThat(glob("p/**/a/**/*.csv", "k:string").run(options()).rowCount())
                .isEqualTo(4);
    }

    @Test
    void aLaterPageOfOneColumnIsNotSplitByAnotherDelimiter() throws IOException {
        write("a.csv", "tags\nx\n");
        write("b.csv", "tags\na;b\nc;d\n");
        assertThat(text(glob("*.csv", "tags:string").run(options()))).isEqualTo("tags\na;b\nc;d\nx\n");
    }

    @Test
    void provenanceFollowsTheBinding() throws IOException {
        write("p.json", "[{\"n\": 1}]");
        write("empty.json", "[]");
        Map<String, Object> page = Map.of(
                "path",
                "p.json",
                "id",
                "p1",
                "url",
                "https://example.org/1",
                "fetched_at",
                "2024-03-01T12:00:00+02:00",
                "revision",
                2);
        Table table = select(
                        "from c",
                        "n:integer page_id:string page_url:string page_fetched_at:timestamp page_content_sha256:string page_revision:integer page_discovered_at:timestamp page_ordinal:integer")
                .source(Map.of(
                        "name",
                        "c",
                        "kind",
                        "collection",
                        "binding",
                        "typed",
                        "pages",
                        List.of(Map.of("path", "empty.json"), page)))
                .run(options());
        assertThat(text(table))
                .endsWith("\n1,p1,https://example.org/1,2024-03-01T10:00:00Z," + Sha256.of("[{\"n\": 1}]") + ",2,,1\n");
    }

    @Test
    void typesAreInferredOverAllPages() throws IOException {
        write("a.csv", "n\n1\n");
        write("b.csv", "n\n1.5\n");
        assertThat(text(select("from c", "n:decimal")
                        .source(Map.of("name", "c", "kind", "collection", "binding", "typed", "glob", "*.csv"))
                        .run(options())))
                .isEqualTo("n\n1.0\n1.5\n");
    }

    @Test
    void parquetPagesAreMatchedByNameAndType() throws IOException {
        RunOptions parquet = RunOptions.defaults().withFormat(TableFormat.PARQUET);
        Files.write(
                root.resolve("a[1].parquet"),
                Recipes.bytes(
                        select("select 'x' as k, 1 as n", "k:string n:integer").run(parquet)));
        Files.write(
                root.resolve("b.parquet"),
                Recipes.bytes(
                        select("select 'y' as k, 2 as n", "n:integer k:string").run(parquet)));
        Recipes recipe = glob("*.parquet", "k:string n:string page_id:string");
        assertThat(text(recipe.run(options()))).endsWith("\nx,1,a[1].parquet\ny,2,b.parquet\n");

        Files.write(
                root.resolve("c.parquet"),
                Recipes.bytes(select("select 'z' as k, 2.5 as n", "k:string n:decimal")
                        .run(parquet)));
        assertThat(recipe.refusal(options()).detail()).contains("c.parquet", "DECIMAL");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '/',
            value = {"k,w/first page has k, v", "k/first page has k, v", "k,v,Page_Url/reserves", "k,v\\n1/line 2"})
    void aPageThatDoesNotFitIsRefusedByName(String page, String cause) throws IOException {
        write("a.csv", "k,v\nx,1\n");
        write("b.csv", page.replace("\\n", "\n"));
        TransformError error = glob("*.csv", "k:string").refusal(options());
        assertThat(error.source()).contains("c");
        assertThat(error.detail()).contains("page b.csv", cause);
    }

    @Test
    void aGlobStaysUnderTheRootAndMustMatch() throws IOException {
        write("secret.csv", "k\nsecret\n");
        write("inner/own.txt", "k\nown\n");
        Files.createSymbolicLink(root.resolve("inner/link.csv"), root.resolve("secret.csv"));
        RunOptions inner = RunOptions.defaults().withSourceRoot(root.resolve("inner"));

        for (String glob : List.of("../*.csv", "*.csv", root + "/*.csv")) {
            assertThat(glob(glob, "k:string").refusal(inner).detail()).contains("leaves the source root");
        }
        assertThat(glob("*.json", "k:string").refusal(inner).detail()).contains("no pages");
        assertThat(glob("[", "k:string").refusal(inner).detail()).contains("malformed");
    }

    private Recipes drifting(String glob, Map<String, Object> members, String columns) {
        Map<String, Object> source = new HashMap<>(members);
        source.putAll(Map.of("name", "c", "kind", "collection", "glob", glob));
        return select("from c", columns).source(source);
    }

    @ParameterizedTest
    @EnumSource(TableFormat.class)
    void pagesMayDifferWhereTheRecipeAllowsIt(TableFormat format) throws IOException {
        RunOptions written = RunOptions.defaults().withFormat(format);
        Files.write(
                root.resolve("1." + format.id()),
                Recipes.bytes(
                        select("select 'a' as k, 1 as n", "k:string n:integer").run(written)));
        Files.write(
                root.resolve("2." + format.id()),
                Recipes.bytes(
                        select("select 'x' as v, 'b' as k", "v:string K:string").run(written)));
        Files.write(
                root.resolve("3." + format.id()),
                Recipes.bytes(
                        select("select 'c' as k, 3 as n", "n:integer k:string").run(written)));
        String rows = "\na,1,,0\nb,,x,1\nc,3,,2\n";
        assertThat(text(drifting(
                                "*",
                                Map.of("union_columns", true, "binding", "typed"),
                                "k:string n:integer v:string page_ordinal:integer")
                        .run(options())))
                .endsWith(rows);
        assertThat(text(drifting("*", Map.of("columns", List.of("k")), "k:string n:string v:string page_ordinal:string")
                        .run(options())))
                .endsWith(rows);
        for (String listed : List.of("n", "v")) {
            assertThat(drifting("*", Map.of("columns", List.of(listed)), "k:string")
                            .refusal(options())
                            .detail())
                    .contains("page 2.", "union_columns: true");
        }
    }

    @Test
    void parquetPagesMayDifferInATypeOnlyAsText() throws IOException {
        RunOptions parquet = RunOptions.defaults().withFormat(TableFormat.PARQUET);
        Files.write(
                root.resolve("1.parquet"),
                Recipes.bytes(select("select 1 as n", "n:integer").run(parquet)));
        Files.write(
                root.resolve("2.parquet"),
                Recipes.bytes(select("select 2.50 as n", "n:decimal").run(parquet)));
        assertThat(text(drifting("*", Map.of("union_columns", true), "n:string").run(options())))
                .isEqualTo("n\n1\n2.50\n");
        assertThat(drifting("*", Map.of("union_columns", true, "binding", "typed"), "n:decimal")
                        .refusal(options())
                        .detail())
                .contains("binding: text");
    }

    @Test
    void aCallerSuppliesPagesWhichDecideTheFingerprint() throws IOException {
        write("b.csv", "k\nfile\n");
        Recipes recipe = select("from c", "k:string page_id:string page_url:string page_fetched_at:timestamp")
                .source(Map.of("name", "c", "kind", "collection", "binding", "typed"));
        Function<String, Table> run = url -> recipe.run(options()
                .withData(SourceData.pages(List.of(
                        SourceData.text("k\ntext\n")
                                .withUrl(url)
                                .withFetchedAt(Instant.parse("2024-03-01T10:00:00.000000999Z")),
                        SourceData.file(root.resolve("b.csv"))))));
        Table table = run.apply("u");
        assertThat(text(table)).contains("\nfile,b.csv,,\ntext,0,u,2024-03-01");
        assertThat(run.apply("u").runRecord().fingerprint())
                .isEqualTo(table.runRecord().fingerprint());
        assertThat(run.apply("v").runRecord().fingerprint())
                .isNotEqualTo(table.runRecord().fingerprint());
        assertThat(recipe.refusal(options().withData(SourceData.pages(List.of())))
                        .detail())
                .contains("has no pages", "optional");
        assertThat(recipe.refusal(options().withData(SourceData.rows(List.of(Map.of("k", 1)))))
                        .detail())
                .contains("Java rows");
    }
}
