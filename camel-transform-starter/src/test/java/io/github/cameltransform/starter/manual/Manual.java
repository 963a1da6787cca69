package io.github.cameltransform.starter.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads README.md and the pages under docs. */
public final class Manual {
    static final Path ROOT = Path.of("..");

    private static final Pattern FENCED = Pattern.compile("(?ms)^ *(```+|~~~+)(\\w*) *([^\\n]*)\\n(.*?)^ *\\1");

    public static final List<Snippet> SNIPPETS = Stream.concat(Stream.of("README.md"), files("docs", ".md").stream())
            .flatMap(page -> snippets(page, read(page)).stream())
            .toList();

    private Manual() {}

    public static List<Snippet> snippets(String page, String markdown) {
        return FENCED.matcher(markdown)
                .results()
                .map(block -> new Snippet(
                        page,
                        (int) markdown.substring(0, block.start(4)).lines().count(),
                        block.group(2),
                        block.group(3).isEmpty()
                                ? List.of()
                                : List.of(block.group(3).split(" +")),
                        block.group(4)))
                .toList();
    }

    static Snippet snippet(String page, String holding) {
        List<Snippet> found = SNIPPETS.stream()
                .filter(snippet -> snippet.page().equals(page) && snippet.text().contains(holding))
                .toList();
        assertThat(found).as("the snippets of %s that hold %s", page, holding).hasSize(1);
        return found.get(0);
    }

    /** The rows of the page's tables whose first column has this title, each as its cells by title. */
    static List<Map<String, String>> rows(String page, String firstTitle) {
        List<Map<String, String>> rows = new ArrayList<>();
        Matcher table = Pattern.compile("(?m)^(\\| " + firstTitle + " \\|.*)\\n.*\\n((?:\\|.*\\n)+)")
                .matcher(read(page));
        while (table.find()) {
            List<String> titles = cells(table.group(1));
            table.group(2).lines().map(Manual::cells).forEach(cells -> {
                Map<String, String> row = new LinkedHashMap<>();
                IntStream.range(0, titles.size()).forEach(i -> row.put(titles.get(i), cells.get(i)));
                rows.add(row);
            });
        }
        assertThat(rows).as("the %s table of %s", firstTitle, page).isNotEmpty();
        return rows;
    }

    /** The words in backticks. */
    static List<String> codeIn(String text) {
        return Pattern.compile("`([^`]+)`")
                .matcher(text)
                .results()
                .map(code -> code.group(1))
                .toList();
    }

    /** Paths from the project's root, without what the build wrote. */
    static List<String> files(String directory, String suffix) {
        try (Stream<Path> files = Files.walk(ROOT.resolve(directory))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> ROOT.relativize(file).toString())
                    .filter(file -> file.endsWith(suffix) && !file.contains("/target/"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String read(String file) {
        try {
            return new String(Files.readAllBytes(ROOT.resolve(file)), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> cells(String line) {
        return Stream.of(line.substring(1).split("(?<!\\\\)\\|", -1))
                .map(String::strip)
                .toList();
    }
}
