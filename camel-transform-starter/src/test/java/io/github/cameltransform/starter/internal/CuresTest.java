package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Provokes errors, and applies the cure that each names. In {@code cures.cases}, a place starts with {@code === title} and
 * holds directives, whose text is the lines below them, and then cases. {@code <name>} is a slot, empty unless it is set, and
 * {@code <dir>} is the directory of the files. In a value, {@code \n} is a line break.
 *
 * <pre>
 * &#64;file NAME     a file, in Latin-1
 * &#64;run           a command, an argument a line; several commands run in turn
 * &#64;flags         as &#64;run, but with spaces between arguments
 * &#64;send URI      a body to send
 * = slot value   holds for all cases of the place
 *
 * ? words        starts a case: the error must hold them
 * - slot value   provokes the error
 * + slot value   cures it: with this changed as well, all must succeed
 * </pre>
 */
class CuresTest {

    private static final Pattern DIRECTIVE = Pattern.compile("(?ms)^@(\\w+) *([^\\n]*)\\n(.*?)(?=^[@=]|\\z)");
    private static final Pattern SLOT = Pattern.compile("<(\\w+)>");

    @TempDir
    static Path directories;

    @TestFactory
    Stream<DynamicTest> cures() throws Exception {
        return Stream.of(Files.readString(Path.of("src/test/resources/cures.cases"))
                        .split("(?m)^=== ", -1))
                .skip(1)
                .flatMap(text -> {
                    List<String> parts = List.of(text.split("(?m)^\\? ", -1));
                    return parts.stream()
                            .skip(1)
                            .map(each -> DynamicTest.dynamicTest(
                                    firstLine(text) + ": " + firstLine(each),
                                    () -> provokeAndCure(parts.get(0), each)));
                });
    }

    private static void provokeAndCure(String place, String text) throws Exception {
        String title = firstLine(place) + ": " + firstLine(text);
        Map<String, String> slots = new HashMap<>(
                Map.of("dir", Files.createTempDirectory(directories, "cure").toString()));
        set(slots, place, "= ");
        set(slots, text, "- ");
        assertThat(errorOf(place, slots)).as(title).contains(firstLine(text));
        set(slots, text, "+ ");
        assertThat(errorOf(place, slots)).as(title).isEmpty();
    }

    private static void set(Map<String, String> slots, String text, String mark) {
        text.lines()
                .filter(line -> line.startsWith(mark))
                .map(line -> line.split(" ", 3))
                .forEach(words -> slots.put(words[1], words.length > 2 ? words[2].replace("\\n", "\n") : ""));
    }

    /** Empty when all succeeds. */
    private static String errorOf(String place, Map<String, String> slots) throws Exception {
        for (MatchResult directive : DIRECTIVE.matcher(place).results().toList()) {
            String argument = fill(directive.group(2), slots);
            String text = fill(directive.group(3), slots).strip();
            String error = switch (directive.group(1)) {
                case "file" -> write(Path.of(slots.get("dir"), argument), text);
                case "run" -> run(text.split("\n+", -1));
                case "flags" -> run(text.split("\\s+", -1));
                case "send" -> send(argument, text);
                default -> throw new IllegalArgumentException(directive.group(1));
            };
            if (!error.isEmpty()) {
                return error;
            }
        }
        return "";
    }

    private static String fill(String text, Map<String, String> slots) {
        return SLOT.matcher(text)
                .replaceAll(slot -> Matcher.quoteReplacement(fill(slots.getOrDefault(slot.group(1), ""), slots)));
    }

    private static String write(Path file, String text) throws Exception {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text + "\n", ISO_8859_1);
        return "";
    }

    private static String run(String[] arguments) {
        Outcome outcome = Outcome.of((Object[]) arguments);
        return outcome.exit() == 0 ? "" : "exit " + outcome.exit() + ": " + outcome.err() + outcome.out();
    }

    private static String send(String uri, String body) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            Exchange reply = context.createProducerTemplate()
                    .send(uri, exchange -> exchange.getIn().setBody(body));
            return reply.isFailed() ? reply.getException().toString() : "";
        } catch (RuntimeException atTheStart) {
            return atTheStart.toString();
        }
    }

    private static String firstLine(String text) {
        return text.substring(0, text.indexOf('\n'));
    }
}
