package io.github.cameltransform.starter.internal;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TableFormat;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "exec", description = "Runs statements on a database, and prints the result of the last.")
final class ExecCommand implements Callable<Integer> {
    @ParentCommand
    private Main main;

    @Parameters(index = "0", paramLabel = "STATEMENTS", description = "SQL, with semicolons between statements.")
    private String statements = "";

    @Option(
            names = "--database",
            required = true,
            paramLabel = "FILE",
            description = "A DuckDB file; a write makes it if it is missing.")
    private Path database = Path.of("");

    @Option(names = "--format", paramLabel = "F", description = "csv (the default), json, ndjson, parquet or xlsx.")
    private TableFormat format = TableFormat.CSV;

    @Mixin
    private final EngineFlags engine = new EngineFlags();

    @Override
    public Integer call() {
        Logging.warningsOnly();
        RunOptions options =
                RunOptions.defaults().withWrites().withFormat(format).withLimits(engine.limits());
        Outputs.print(
                engine.call(started -> started.execute(database, statements, options))
                        .openStream(),
                main.out());
        return CommandLine.ExitCode.OK;
    }
}
