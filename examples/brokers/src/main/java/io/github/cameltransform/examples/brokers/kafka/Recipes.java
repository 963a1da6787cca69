package io.github.cameltransform.examples.brokers.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The operator's recipes: {@code recipes/TABLE.yaml} in the working directory. */
final class Recipes {
    private static final Path DIRECTORY = Path.of("recipes");
    private static final String EXTENSION = ".yaml";

    private Recipes() {}

    static List<String> tables() throws IOException {
        try (Stream<Path> files = Files.list(DIRECTORY)) {
            List<String> tables = files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(EXTENSION))
                    .map(Recipes::tableOf)
                    .sorted()
                    .toList();
            if (tables.isEmpty()) {
                throw new IOException(DIRECTORY.toAbsolutePath() + " has no recipe. Put a TABLE.yaml there.");
            }
            return tables;
        }
    }

    static Path fileOf(String table) {
        return DIRECTORY.resolve(table + EXTENSION);
    }

    private static String tableOf(String fileName) {
        String table = fileName.substring(0, fileName.length() - EXTENSION.length());
        if (!table.matches("\\w+")) {
            throw new IllegalArgumentException(fileName + " is not named for a table. Use letters, digits and _.");
        }
        return table;
    }
}
