package io.github.cameltransform;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DraftLayoutTest {
    private static final TransformEngine ENGINE = Recipes.ENGINE;
    private static final List<String> WORDS =
            List.of("bolt", "Zoë", "Hex nut", "M", "none", "Total Oil", "end cap", "A-17", "#4", "x");

    @TempDir
    Path directory;

    static Stream<Named<String>> cases() throws IOException {
        return Stream.of(Files.readString(Path.of("src/test/resources/drafts.txt"))
                        .split("\n== ", -1))
                .skip(1)
                .map(text -> Named.of(text.lines().findFirst().orElseThrow(), text));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void findsTheTable(String text) throws IOException {
        String[] parts = text.split("(?m)^-- ", -1);
        String[] file = parts[0].split("\n", 2);
        Map<String, String> stated = new LinkedHashMap<>();
        Stream.of(file[0].split(" --set ", -1))
                .skip(1)
                .map(option -> option.split("=", 2))
                .forEach(option -> stated.put(option[0], option[1]));
        Path path = write(file[1]);
        String said;
        if (parts[1].startsWith("refused")) {
            said = Recipes.errorOf(() -> draft(path, stated)).detail();
        } else {
            Recipe recipe = draft(path, stated);
            said = recipe.text();
            assertThat(Recipes.text(ENGINE.run(recipe, options().withoutVerification())))
                    .as(said)
                    .isEqualTo(parts[1].substring("table\n".length()));
        }
        Stream.of(parts)
                .skip(2)
                .forEach(part -> assertThat(said)
                        .contains(part.substring("says ".length()).strip()));
    }

    @Test
    void aFileThatEndsInsideARowIsRefused() throws IOException {
        Path file = write("id,name,note\n1,a,x\n2,b,y\n3,c");

        assertThat(Recipes.errorOf(() -> draft(file, Map.of())).detail()).contains("line 4");
    }

    @Test
    void randomTablesKeepEveryRowWithNotesAroundThemOrWithout() throws IOException {
        Random random = new Random(17);
        for (int i = 0; i < Integer.getInteger("tables", 60); i++) {
            String delimiter = List.of(",", ";", "\t", "|", "~|~").get(random.nextInt(5));
            int[] kinds = random.ints(2 + random.nextInt(5), 0, 5).toArray();
            int rows = 3 + random.nextInt(random.nextBoolean() ? 4 : 150);
            List<String> names = IntStream.range(0, kinds.length)
                    .mapToObj(column -> "name_" + (char) ('a' + column))
                    .toList();
            boolean hasNotes = random.nextBoolean();
            StringBuilder file =
                    new StringBuilder(hasNotes ? "Export of 1 March\nAccount" + delimiter + "DE 12\n\n" : "");
            file.append(String.join(delimiter, names)).append('\n');
            for (int row = 0; row < rows; row++) {
                file.append(IntStream.range(0, kinds.length)
                                .mapToObj(column ->
                                        column > 0 && random.nextInt(5) == 0 ? "" : cell(kinds[column], random))
                                .collect(Collectors.joining(delimiter)))
                        .append('\n');
            }
            // Two columns of words cannot be told from labels and values.
            if (hasNotes && kinds.length == 2 && IntStream.of(kinds).allMatch(kind -> kind > 2)) {
                continue;
            }
            file.append(hasNotes ? "\nEnd of export\n" : "");

            assertThat(draft(write(file.toString()), Map.of()).text())
                    .as(file.toString())
                    .contains(": " + rows + " rows.", "columns: " + names);
        }
    }

    private static String cell(int kind, Random random) {
        return switch (kind) {
            case 0 -> String.valueOf(random.nextInt(3000));
            case 1 -> random.nextInt(50) + "." + random.nextInt(10);
            case 2 -> "2024-03-" + (10 + random.nextInt(20));
            case 3 ->
                random.nextInt(4) == 0 ? String.valueOf(random.nextInt(9)) : WORDS.get(random.nextInt(WORDS.size()));
            default -> WORDS.get(random.nextInt(WORDS.size()));
        };
    }

    private Path write(String text) throws IOException {
        return Files.writeString(directory.resolve("t.txt"), text);
    }

    private Recipe draft(Path file, Map<String, String> stated) {
        return ENGINE.draft(file, stated, options());
    }

    private RunOptions options() {
        return RunOptions.defaults().withSourceRoot(directory);
    }
}
