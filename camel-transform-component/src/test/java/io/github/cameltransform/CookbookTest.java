package io.github.cameltransform;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs each section of the cookbook: its named CSV blocks are the sources, and its last block is the table. */
class CookbookTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+) ?(\\S*)\\n(.*?)^```");

    @TempDir
    static Path directory;

    @TestFactory
    Stream<DynamicTest> sections() throws IOException {
        List<String> sections =
                List.of(Files.readString(Path.of("../docs/cookbook.md")).split("(?m)^## ", -1));
        assertThat(sections).hasSizeGreaterThan(1);
        return sections.stream()
                .skip(1)
                .map(section ->
                        DynamicTest.dynamicTest(section.lines().findFirst().orElseThrow(), () -> run(section)));
    }

    private static void run(String section) throws IOException {
        Recipe recipe = null;
        String expected = null;
        for (Matcher block = BLOCK.matcher(section); block.find(); ) {
            if (block.group(1).equals("yaml")) {
                recipe = Recipe.of(block.group(3));
            } else if (block.group(2).isEmpty()) {
                expected = block.group(3);
            } else {
                Files.writeString(directory.resolve(block.group(2)), block.group(3));
            }
        }
        assertThat(Recipes.text(Recipes.ENGINE.run(recipe, RunOptions.defaults().withSourceRoot(directory))))
                .isEqualTo(expected);
    }
}
