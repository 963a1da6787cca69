package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(name = "run", description = "Runs a recipe, and prints its table.")
final class RunCommand implements Callable<Integer> {
    @ParentCommand
    private Main main;

    @Mixin
    private final RecipeFlags recipe = new RecipeFlags();

    @Mixin
    private final EngineFlags engine = new EngineFlags();

    @Option(names = "--format", paramLabel = "F", description = "csv (the default), json, ndjson or parquet.")
    private TableFormat format = TableFormat.CSV;

    @Option(names = "--out", paramLabel = "FILE", description = "Writes the table here, whole or not at all.")
    private @Nullable Path out;

    @Option(names = "--record", paramLabel = "FILE", description = "Writes the run record here.")
    private @Nullable Path record;

    @Option(names = "--no-verify", description = "Derives the table once, not twice.")
    private boolean noVerify;

    @Override
    public Integer call() {
        Logging.warningsOnly();
        RunOptions options = recipe.options(engine.limits()).withFormat(format);
        Recipe document = Recipe.read(recipe.file());
        Table table = engine.call(started -> started.run(document, noVerify ? options.withoutVerification() : options));

        List<Path> inputs = Stream.concat(Stream.of(recipe.file()), table.runRecord().sourceFiles().stream())
                .toList();
        try (Outputs outputs = new Outputs(inputs)) {
            if (out != null) {
                outputs.stage(out, table.openStream());
            }
            if (record != null) {
                outputs.stage(
                        record, new ByteArrayInputStream((table.runRecord().toJson() + "\n").getBytes(UTF_8)));
            }
            if (out == null) {
                Outputs.print(table.openStream(), main.out());
            }
            outputs.commit();
        }
        return CommandLine.ExitCode.OK;
    }
}
