package io.github.cameltransform.starter.internal;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The recipe and where its data is. */
final class RecipeFlags {
    @Parameters(index = "0", paramLabel = "RECIPE", description = "A recipe file, in JSON or YAML.")
    private Path recipe = Path.of("");

    @Option(names = "--source", paramLabel = "NAME=FILE", description = "Supplies a source, in place of its path.")
    private Map<String, Path> sources = new LinkedHashMap<>();

    @Option(
            names = "--source-root",
            paramLabel = "DIR",
            description = "Where the recipe's paths start (its own directory).")
    private @Nullable Path sourceRoot;

    Path file() {
        return recipe;
    }

    RunOptions options(Limits limits) {
        Path root = sourceRoot != null ? sourceRoot : recipe.toAbsolutePath().resolveSibling(".");
        RunOptions options = RunOptions.defaults().withLimits(limits).withSourceRoot(root);
        for (Map.Entry<String, Path> source : sources.entrySet()) {
            options = options.withSource(source.getKey(), data(source.getValue()));
        }
        return options;
    }

    // A pipe, such as /dev/stdin, can be read only once.
    private static SourceData data(Path file) {
        boolean pipe = Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file);
        return pipe ? SourceData.stream(() -> Files.newInputStream(file)) : SourceData.file(file);
    }
}
