package io.github.cameltransform.starter.internal;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The recipe, its parameters and where its data is. */
final class RecipeFlags {
    @Parameters(index = "0", paramLabel = "RECIPE", description = "A recipe file, in JSON or YAML.")
    private Path recipe = Path.of("");

    @Option(names = "--param", paramLabel = "NAME=VALUE", description = "Gives a parameter its value.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    @Mixin
    private final SourceFlags sources = new SourceFlags();

    Path file() {
        return recipe;
    }

    RunOptions options(Limits limits) {
        RunOptions options =
                sources.options(recipe.toAbsolutePath().resolveSibling(".")).withLimits(limits);
        for (Map.Entry<String, String> parameter : parameters.entrySet()) {
            options = options.withParameter(parameter.getKey(), parameter.getValue());
        }
        return options;
    }
}
