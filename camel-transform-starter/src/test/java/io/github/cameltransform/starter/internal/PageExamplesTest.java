package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.starter.manual.Manual;
import io.github.cameltransform.starter.manual.Snippet;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Follows each page from top to bottom as a reader would: saves its files, and runs its {@code console} blocks. */
class PageExamplesTest {
    /** A command goes on past a line's end inside quotes or after a backslash. */
    private static final Pattern COMMAND_AND_OUTPUT =
            Pattern.compile("\\G\\$ ((?:\"[^\"]*\"|'[^']*'|\\\\\\n|[^\\n\"'])++)\\n((?:(?!\\$ ).*\\n)*+)");

    private static final String EXAMPLE = """
            ```csv a.csv
            n
            1
            ```
            ```csv a.csv append
            2
            ```
            ```console
            $ camel-transform query 'select sum(n) as total
                from dual' a.csv > total.csv
            $ cat total.csv
            to…
            3
            ```
            """;

    @TempDir
    Path here;

    @TestFactory
    Stream<DynamicTest> everyCommandPrintsWhatItsPageShows() {
        return Manual.SNIPPETS.stream()
                .filter(Snippet::isSession)
                .map(Snippet::page)
                .distinct()
                .filter(page -> page.contains(System.getProperty("page", "")))
                .map(page -> DynamicTest.dynamicTest(page, () -> check(page)));
    }

    @Test
    void anOutputThatDiffersIsNoticed() throws Exception {
        assertThat(withRealOutputs(EXAMPLE)).isEqualTo(EXAMPLE);
        assertThat(withRealOutputs(EXAMPLE.replace("3", "4"))).isEqualTo(EXAMPLE.replace("to…", "total"));
    }

    private void check(String page) throws IOException, InterruptedException {
        String shown = Manual.read(page);
        String real = withRealOutputs(shown);
        Path copy = Path.of("target/manual", page);
        Files.createDirectories(copy.getParent());
        Files.writeString(copy, real);
        assertThat(copy)
                .as("%s with its real outputs", page)
                .usingCharset(UTF_8)
                .hasContent(shown);
    }

    private String withRealOutputs(String markdown) throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory(here, "page").toRealPath();
        ExampleShell shell = new ExampleShell(directory);
        StringBuilder page = new StringBuilder();
        int copied = 0;
        for (Snippet snippet : Manual.snippets("page", markdown)) {
            if (snippet.isFile()) {
                save(snippet, directory);
            } else if (snippet.isSession()) {
                int start = markdown.indexOf("```console\n" + snippet.text(), copied) + "```console\n".length();
                page.append(markdown, copied, start).append(transcript(snippet.text(), shell));
                copied = start + snippet.text().length();
            }
        }
        return page + markdown.substring(copied);
    }

    private static void save(Snippet snippet, Path directory) throws IOException {
        List<String> labels = snippet.labels();
        Path file = directory.resolve(labels.get(0));
        Files.createDirectories(file.getParent());
        if (labels.contains("append")) {
            Files.writeString(file, snippet.text(), APPEND);
        } else {
            Files.writeString(file, snippet.text(), labels.size() > 1 ? Charset.forName(labels.get(1)) : UTF_8);
        }
    }

    private static String transcript(String session, ExampleShell shell) throws IOException, InterruptedException {
        StringBuilder transcript = new StringBuilder();
        for (Matcher step = COMMAND_AND_OUTPUT.matcher(session); step.find(); ) {
            String printed = shell.run(step.group(1));
            String lines = printed.isEmpty() || printed.endsWith("\n") ? printed : printed + "\n";
            transcript.append("$ " + step.group(1) + "\n" + (fits(step.group(2), lines) ? step.group(2) : lines));
        }
        return transcript.toString();
    }

    /** An ellipsis stands for any text. */
    private static boolean fits(String shown, String printed) {
        return printed.matches(
                Stream.of(shown.split("…", -1)).map(Pattern::quote).collect(joining("(?s:.*?)")));
    }
}
