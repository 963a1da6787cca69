package io.github.cameltransform.starter.internal;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "check",
        description = "Lists all problems of a recipe or a project's directory, one a line, and builds nothing.",
        footer = {
            "  camel-transform check rain.yaml --source readings=may.csv",
            "  camel-transform check project --env prod"
        })
final class CheckCommand implements Callable<Integer>, ReadsProject {
    @ParentCommand
    private Main main;

    @Mixin
    private final RecipeFlags recipe = new RecipeFlags();

    @Mixin
    private final EngineFlags engine = new EngineFlags();

    @Mixin
    private final EnvironmentFlag environment = new EnvironmentFlag();

    @Override
    public Path project() {
        return recipe.file();
    }

    @Override
    public Integer call() {
        Logging.warningsOnly();
        RunOptions options = recipe.options(engine.limits());
        boolean isProject = Files.isDirectory(recipe.file());
        CheckReport report = engine.call(
                main,
                started -> isProject
                        ? started.check(recipe.file(), environment.applyTo(recipe.forProject(engine.limits())))
                        : started.check(Recipe.read(recipe.file()), options));
        report.warnings().forEach(warning -> main.err().println("WARN " + warning));
        String lines = report.problems().stream().map(problem -> problem + "\n").collect(joining());
        Outputs.print(lines, main.out());
        if (!report.valid()) {
            throw report.problems().get(0).exception();
        }
        if (!report.unboundSteps().isEmpty()) {
            main.err()
                    .println("No data, so the columns of these steps were not checked: "
                            + String.join(", ", report.unboundSteps())
                            + ". Pass --source, or list each source's columns.");
        }
        return CommandLine.ExitCode.OK;
    }
}
