package io.github.cameltransform.starter.internal;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.TestReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "test",
        description = "Runs the tests of a recipe or a project's directory, and shows the rows that differ.",
        footer = {"  camel-transform test rain.yaml", "  camel-transform test project --model gold.revenue"})
final class TestCommand implements Callable<Integer>, ReadsProject {
    private static final int FAILED = 1;

    @ParentCommand
    private Main main;

    @Mixin
    private final RecipeFlags recipe = new RecipeFlags();

    @Option(names = "--model", paramLabel = "NAME", description = "For a project: only this model's tests; repeatable.")
    private List<String> models = new ArrayList<>();

    @Mixin
    private final EngineFlags engine = new EngineFlags();

    @Override
    public Path project() {
        return recipe.file();
    }

    @Override
    public Integer call() {
        Logging.warningsOnly();
        TestReport report = engine.call(
                main,
                started -> recipe.isProject(models)
                        ? started.test(
                                recipe.file(),
                                recipe.forProject(engine.limits()).withModels(models))
                        : started.test(Recipe.read(recipe.file()), recipe.options(engine.limits())));
        Outputs.print(report + "\n", main.out());
        return report.passed() ? CommandLine.ExitCode.OK : FAILED;
    }
}
