package io.github.cameltransform.starter.internal;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Prepares a copy of the runnable jar that starts sooner, for the launcher. DuckDB's driver unpacks its library at every start
 * if the jar holds it, and otherwise loads the one beside the jar. A sample run then leaves its classes in an archive.
 */
public final class QuickStart {
    private static final String LIBRARIES = "libduckdb_java.so_";
    private static final String SAMPLE_DATA = "site,day,mm\nnorth,2024-03-01,1.5\n";
    private static final String SAMPLE_RECIPE = """
            sources: [{name: readings, path: sample.csv}]
            transform:
              engine: duckdb_sql
              steps:
                - step_id: daily
                  sql: select site, cast(day as date) as day, sum(nullif(mm, '')::decimal(6,1)) as mm from readings group by all
            table:
              grain: [site]
              columns: [{name: site, type: string}, {name: day, type: date}, {name: mm, type: decimal}]
            """;

    private QuickStart() {}

    /** Takes the jar and an empty directory. The archive is there at the end only if the copy has been seen to work. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path directory = Path.of(arguments[1]);
        Path jar = Files.copy(Path.of(arguments[0]), directory.resolve("camel-transform.jar"));
        moveLibraryOut(jar);
        Files.writeString(directory.resolve("sample.csv"), SAMPLE_DATA);
        Path recipe = Files.writeString(directory.resolve("sample.yaml"), SAMPLE_RECIPE);
        Path archive = directory.resolve("partial.jsa");
        Process sample = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:ArchiveClassesAtExit=" + archive,
                        "-Djava.io.tmpdir=" + directory,
                        "-jar",
                        jar.toString(),
                        "run",
                        recipe.toString())
                .inheritIO()
                .start();
        if (sample.waitFor() == 0) {
            Files.move(archive, directory.resolve("classes.jsa"));
        }
    }

    private static void moveLibraryOut(Path jar) throws IOException {
        try (FileSystem content = FileSystems.newFileSystem(jar);
                DirectoryStream<Path> libraries = Files.newDirectoryStream(content.getPath("/"), LIBRARIES + "*")) {
            String own = library();
            Files.copy(content.getPath(own), jar.resolveSibling(own));
            for (Path library : libraries) {
                Files.delete(library);
            }
        }
    }

    /** This platform's, as the driver spells it. */
    static String library() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        return LIBRARIES + (system.startsWith("mac") ? "macos" : system.replaceFirst(" .*", "")) + "_"
                + (System.getProperty("os.arch").equals("aarch64") ? "arm64" : "amd64");
    }
}
