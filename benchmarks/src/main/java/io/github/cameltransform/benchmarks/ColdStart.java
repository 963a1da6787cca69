package io.github.cameltransform.benchmarks;

import io.github.cameltransform.api.TableFormat;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBDriver;

/** A whole process of the command line on a small file, beside one that only opens DuckDB. */
final class ColdStart implements Comparison.Contest {
    private static final int ROWS = 100;

    /** From benchmarks/target, where the run script starts this JVM. */
    private static final String LAUNCHER = "../../camel-transform";

    private final Path source;
    private final Path output;
    private final List<String> opening;
    private final List<String> running;

    private ColdStart(Path directory) throws IOException, URISyntaxException {
        this.source = SalesCsv.in(directory, ROWS);
        this.output = directory.resolve("stdout");
        Path recipe = Files.writeString(directory.resolve("cast-sort.yaml"), CastSortJob.RECIPE.text());
        String classPath = locationOf(OpenDuckDb.class) + File.pathSeparator + locationOf(DuckDBDriver.class);
        this.opening = List.of(ChildJvm.JAVA, "-cp", classPath, OpenDuckDb.class.getName());
        this.running = List.of(LAUNCHER, "run", recipe.toString(), "--source", "sales=" + source);
    }

    static Comparison comparison() {
        return new Comparison("cold-start", 1, ColdStart::new);
    }

    @Override
    public String workload() {
        return "a process, " + ROWS + " rows of CSV";
    }

    @Override
    public void baseline() throws IOException, InterruptedException {
        run(new ProcessBuilder(opening).redirectOutput(ProcessBuilder.Redirect.DISCARD));
    }

    @Override
    public void candidate() throws IOException, InterruptedException {
        run(new ProcessBuilder(running).redirectOutput(output.toFile()));
    }

    /** The baseline has no output, so the launcher's is held to what JDBC makes of the file. */
    @Override
    public boolean outputsAgree() throws IOException, SQLException {
        Path expected = source.resolveSibling("baseline.csv");
        CastSortJob.byHand(TableFormat.CSV, 1, source, expected);
        return CastSortJob.sameTable(TableFormat.CSV, expected, output);
    }

    @Override
    public void close() {}

    private static void run(ProcessBuilder command) throws IOException, InterruptedException {
        // These options were meant for the benchmarks' own JVM.
        command.environment().remove("JAVA_OPTS");
        int status =
                command.redirectError(ProcessBuilder.Redirect.INHERIT).start().waitFor();
        if (status != 0) {
            throw new IOException(command.command() + " exited with " + status + ".");
        }
    }

    private static Path locationOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
