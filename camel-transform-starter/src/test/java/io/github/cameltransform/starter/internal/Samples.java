package io.github.cameltransform.starter.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Small recipes and routes for the commands to run. */
final class Samples {
    static final String DATA = "site,mm\nsouth,2\nnorth,1\n";
    static final String TABLE = "site,mm\nnorth,1\nsouth,2\n";
    static final String GOOD_SQL = "select site, cast(mm as integer) as mm from readings";
    static final String ENDLESS_SQL = "select 'all' as site, max(range % 7) as mm from range(1000000000000000)";

    private Samples() {}

    /** Writes recipe.yaml with one step, and the readings.csv that it reads. */
    static Path recipe(Path directory, String sql) throws IOException {
        Files.writeString(directory.resolve("readings.csv"), DATA);
        return Files.writeString(directory.resolve("recipe.yaml"), """
                sources:
                  - {name: readings, path: readings.csv}
                transform:
                  engine: duckdb_sql
                  steps:
                    - step_id: rain
                      sql: |
                        %s
                table:
                  columns:
                    - {name: site, type: string}
                    - {name: mm, type: integer}
                """.formatted(sql));
    }

    /** Writes a route that runs recipe.yaml once, into the file that the property table.file names. */
    static void route(Path directory) throws IOException {
        Files.writeString(directory.resolve("once.camel.yaml"), """
                - route:
                    from:
                      uri: timer:once?repeatCount=1&delay=0
                      steps:
                        - to:
                            uri: transform:run?recipe=file:recipe.yaml
                        - to:
                            uri: "file:.?fileName={{table.file:table.csv}}"
                """);
    }

    static List<String> namesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }
}
