package io.github.cameltransform;

import static io.github.cameltransform.Recipes.select;
import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.support.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TablePropertiesTest {
    private static final Comparator<String> BINARY_NULLS_LAST =
            Comparator.nullsLast(Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned));

    @Provide
    Arbitrary<String> awkwardText() {
        return Arbitraries.of(
                        "a", "B", "é", "😀", "\uFFFD", ",", "\"", "'", "\n", "\r", "\\", " ", "#", "{", "\t", "--", ";",
                        "$$", "\u00A0", "\u2028", "null")
                .list()
                .ofMaxSize(5)
                .map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<List<String>> cells() {
        return awkwardText().injectNull(0.2).list().ofMinSize(1).ofMaxSize(30);
    }

    @Property(tries = 40, seed = "1")
    void anyTextComesBackInBinaryOrder(@ForAll("cells") List<String> cells, @ForAll TableFormat format) {
        SourceData rows = SourceData.rows(
                cells.stream().map(cell -> Collections.singletonMap("k", cell)).toList());
        Table table = select("from t", "k:string")
                .source("t")
                .run(RunOptions.defaults()
                        .withFormat(format)
                        .withoutVerification()
                        .withData(rows));

        assertThat(Recipes.rows(table))
                .extracting(row -> (String) row.get(0))
                .isEqualTo(cells.stream().sorted(BINARY_NULLS_LAST).toList());
        assertThat(Json.parse(table.runRecord().toJson())
                        .findValue("null_count")
                        .asInt())
                .isEqualTo(Collections.frequency(cells, null));
    }

    @Property(tries = 30, seed = "2")
    void anyNameIsOnlyAName(@ForAll("awkwardText") String text, @ForAll TableFormat format) {
        String name = "n" + text;
        Recipe recipe = new Recipes()
                .source(name)
                .step(name + "!", "from " + identifier(name))
                .step("last", "from " + identifier(name + "!"))
                .member(
                        "table",
                        Map.of("grain", List.of(name), "columns", List.of(Map.of("name", name, "type", "string"))))
                .recipe();
        Table table = Recipes.ENGINE.run(
                recipe, RunOptions.defaults().withFormat(format).withData(SourceData.rows(List.of(Map.of(name, "v")))));
        assertThat(table).containsExactly(Map.of(name, "v"));
    }

    @Property(tries = 20, seed = "3")
    void theOrderOfTheInputDoesNotShowInTheBytes(@ForAll Random random, @ForAll TableFormat format) {
        List<String> floats = List.of("0.0", "-0.0", "nan", "-nan", "1e300", "0.1");
        List<Map<String, String>> rows = new ArrayList<>(IntStream.range(0, 40)
                .mapToObj(i ->
                        Map.of("f", floats.get(random.nextInt(floats.size())), "k", random.nextBoolean() ? "a" : "A"))
                .toList());
        Recipes recipe = select("select f::double as f, k collate nocase as k from t", "f:float k:string")
                .source("t");
        RunOptions options =
                RunOptions.defaults().withFormat(format).withoutVerification().withData(SourceData.rows(rows));

        String before = recipe.run(options).sha256();
        Collections.shuffle(rows, random);

        assertThat(recipe.run(options).sha256()).isEqualTo(before);
    }
}
