package io.github.cameltransform.starter.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;

/** Fails when the manual gains a snippet that nothing runs. */
class SnippetCoverageTest {
    /** CookbookTest runs every block of it. */
    private static final String COOKBOOK = "docs/cookbook.md";

    private static final Set<Snippet> RUN =
            Stream.concat(givenToTests(), runByTheInstallScript()).collect(Collectors.toSet());

    private static final List<String> EXAMPLES = Manual.files("examples", "").stream()
            .filter(file -> !file.endsWith(".md"))
            .map(file -> withoutIndents(Manual.read(file)))
            .toList();

    @Test
    void everySnippetIsRunOrComesFromAnExample() {
        assertThat(untested(Manual.SNIPPETS))
                .as("snippets that nothing runs: see Snippets in CONTRIBUTING.md")
                .isEmpty();
    }

    @Test
    void aNewSnippetIsNoticedUnlessItComesFromAnExample() {
        String page = """
                ```yaml
                units:
                  - {column: rain_mm, unit: mm}
                ```
                1. In a list:
                   ```yaml
                   units: [{column: rain_mm, unit: furlong}]
                   ```
                """;

        assertThat(untested(Manual.snippets("new.md", page)))
                .map(Snippet::toString)
                .containsExactly("new.md:6");
    }

    private static List<Snippet> untested(List<Snippet> snippets) {
        return snippets.stream()
                .filter(snippet -> !snippet.language().equals("mermaid"))
                .filter(snippet -> !snippet.isSession() && !isFileOfASession(snippet, snippets))
                .filter(snippet -> !snippet.page().equals(COOKBOOK) && !RUN.contains(snippet))
                .filter(snippet -> EXAMPLES.stream().noneMatch(file -> file.contains(withoutIndents(snippet.text()))))
                .toList();
    }

    // PageExamplesTest saves it for the commands below it.
    private static boolean isFileOfASession(Snippet file, List<Snippet> snippets) {
        return file.isFile()
                && snippets.stream()
                        .anyMatch(later ->
                                later.isSession() && later.page().equals(file.page()) && later.line() > file.line());
    }

    private static Stream<Snippet> givenToTests() {
        return ReflectionSupport.streamAllClassesInPackage(
                        "io.github.cameltransform.starter",
                        type -> !type.isAnnotationPresent(Disabled.class),
                        name -> name.endsWith("Test") || name.endsWith("IT"))
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(Test.class) && !method.isAnnotationPresent(Disabled.class))
                .flatMap(method -> Stream.of(method.getParameters()))
                .flatMap(parameter -> Stream.ofNullable(parameter.getAnnotation(From.class)))
                .map(from -> Manual.snippet(from.page(), from.holding()));
    }

    // These need an installed jar or a fresh clone.
    private static Stream<Snippet> runByTheInstallScript() {
        return Pattern.compile("snippet (\\S+\\.md) '([^']+)'")
                .matcher(Manual.read(".ci/install/run"))
                .results()
                .map(call -> Manual.snippet(call.group(1), call.group(2)));
    }

    private static String withoutIndents(String text) {
        return text.lines().map(String::strip).collect(Collectors.joining("\n", "\n", "\n"));
    }
}
