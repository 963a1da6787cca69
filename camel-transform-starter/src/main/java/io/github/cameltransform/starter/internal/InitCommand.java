package io.github.cameltransform.starter.internal;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Prints a recipe for a file, with its dialect, casts and columns filled in.",
        footer = {
            "  camel-transform init prices.csv > prices.yaml",
            "  camel-transform init old.csv --set csv.encoding=windows-1252"
        })
final class InitCommand extends EngineCommand {
    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "CSV, aligned text, JSON, NDJSON, Parquet, xlsx or XML, also in gzip or a zip.")
    private Path file = Path.of("");

    @Option(
            names = "--set",
            paramLabel = "OPTION=VALUE",
            description = "States what the file cannot tell, such as csv.encoding=windows-1252 or xlsx.sheet=2024.")
    private Map<String, String> stated = new LinkedHashMap<>();

    @Option(
            names = "--source-root",
            paramLabel = "DIR",
            description = "Where the recipe will be saved, and its path starts (the working directory).")
    private Path sourceRoot = Path.of(".");

    @Override
    void perform() {
        RunOptions options = RunOptions.defaults().withSourceRoot(sourceRoot).withLimits(limits());
        try {
            Outputs.print(
                    withEngine(started -> started.draft(file, stated, options)).text(), main.out());
        } catch (TransformException failure) {
            TransformError error = failure.error();
            // The readers name the members of a recipe, and there is none yet.
            throw error.source().isPresent()
                            && error.detail()
                                    .matches("(?s).*( (csv|fixed|json|xml|xlsx)\\.[a-z]|[Ss]tate (its )?format).*")
                    ? error.withDetail(error.detail() + " Here, state it with --set OPTION=VALUE.")
                            .exception()
                    : failure;
        }
    }
}
