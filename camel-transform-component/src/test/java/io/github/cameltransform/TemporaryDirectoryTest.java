package io.github.cameltransform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.RunOptions;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The driver loads its library once in a JVM, so each try has a JVM of its own. */
class TemporaryDirectoryTest {

    @Test
    void anUnusableOneIsNamedWithACureThatWorks(@TempDir Path usable) throws IOException {
        Path missing = usable.resolve("missing");

        assertThat(run(missing, usable))
                .contains("TRANSFORM_ENGINE_UNCONFINED", "unpacked into " + missing, "-Djava.io.tmpdir=DIR")
                .doesNotContain("scratchDirectory");
        assertThat(run(usable, usable)).contains("answer\n42\n");
    }

    private static String run(Path temporary, Path scratch) throws IOException {
        return new String(
                Children.java(OneRun.class, temporary, scratch.toString())
                        .start()
                        .getInputStream()
                        .readAllBytes(),
                UTF_8);
    }

    static final class OneRun {
        public static void main(String[] arguments) {
            try (TransformEngine engine = TransformEngine.builder()
                    .scratchDirectory(Path.of(arguments[0]))
                    .build()) {
                System.out.print(Recipes.text(engine.run(
                        Recipes.select("select 42 as answer", "answer:integer").recipe(), RunOptions.defaults())));
            }
        }
    }
}
