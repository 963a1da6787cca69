package io.github.cameltransform;

import static io.github.cameltransform.Recipes.ENGINE;
import static io.github.cameltransform.Recipes.select;
import static io.github.cameltransform.Recipes.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.BuildOptions;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One table in each format, through each way in. */
class EveryFormatTest {
    private static final String TABLE = "k,v\n007,Zoë\n008,\n";

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(InputFormat.class)
    void isReadAsABodyAndInACollectionAndReplays(InputFormat format) throws IOException {
        Map<String, Object> source = new HashMap<>(Map.of("name", "t", "format", format.id()));
        if (format == InputFormat.FIXED) {
            source.put("fixed", Map.of("columns", Map.of("k", "1-3", "v", "4-9")));
        }
        for (byte[] body : packings(format)) {
            assertReplays(source, SourceData.bytes(body));
        }
        source.put("kind", "collection");
        assertReplays(
                source,
                SourceData.pages(
                        packings(format).stream().map(SourceData::bytes).toList()));
    }

    @ParameterizedTest
    @EnumSource(value = InputFormat.class, names = "FIXED", mode = EnumSource.Mode.EXCLUDE)
    void isQueriedAndInserted(InputFormat format) throws IOException {
        Path database = directory.resolve("d.duckdb");
        RunOptions options = RunOptions.defaults().withWrites().withInputFormat(format);
        ENGINE.execute(
                database,
                "create table t (k varchar, v varchar)",
                RunOptions.defaults().withWrites());

        for (byte[] body : packings(format)) {
            assertThat(text(ENGINE.query(RowQuery.of("from dual"), SourceData.bytes(body), options)))
                    .isEqualTo(TABLE);
            assertThat(ENGINE.insert(database, "t", SourceData.bytes(body), options))
                    .isEqualTo(2);
        }
        assertThat(text(ENGINE.execute(database, "select distinct * from t order by k", RunOptions.defaults())))
                .isEqualTo(TABLE);
    }

    @ParameterizedTest
    @EnumSource(value = InputFormat.class, names = "FIXED", mode = EnumSource.Mode.EXCLUDE)
    void isASeed(InputFormat format) throws IOException {
        Files.write(Files.createDirectory(directory.resolve("seeds")).resolve("t." + format.id()), bytes(format));
        Files.writeString(Files.createDirectory(directory.resolve("models")).resolve("m.sql"), "from seeds.t");

        ENGINE.build(directory, BuildOptions.defaults());

        assertThat(text(ENGINE.execute(
                        directory.resolve("warehouse.duckdb"), "from seeds.t order by k", RunOptions.defaults())))
                .isEqualTo(TABLE);
    }

    private static void assertReplays(Map<String, Object> source, SourceData data) {
        RunOptions options = RunOptions.defaults().withoutVerification().withSource("t", data);
        Table table = select("select distinct k, v from t", "k:string v:string")
                .source(source)
                .run(options);
        Table replayed = ENGINE.replay(
                new ByteArrayInputStream(table.runRecord().toJson().getBytes(UTF_8)), options);

        assertThat(text(table)).isEqualTo(TABLE).isEqualTo(text(replayed));
    }

    /** As it is, in gzip and in a zip. */
    private static List<byte[]> packings(InputFormat format) throws IOException {
        byte[] plain = bytes(format);
        ByteArrayOutputStream gzip = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(gzip)) {
            out.write(plain);
        }
        return List.of(plain, gzip.toByteArray(), Zips.of("t." + format.id(), plain));
    }

    private static byte[] bytes(InputFormat format) {
        return switch (format) {
            case FIXED -> "007Zoë\n008\n".getBytes(UTF_8);
            case XML -> "<all><p k='007'><v>Zoë</v></p><p k='008'/></all>".getBytes(UTF_8);
            default ->
                Recipes.bytes(select("from (values ('007', 'Zoë'), ('008', null)) t(k, v)", "k:string v:string")
                        .run(RunOptions.defaults()
                                .withoutVerification()
                                .withFormat(TableFormat.valueOf(format.name()))));
        };
    }
}
