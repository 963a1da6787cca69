package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.Recipe;
import java.io.ByteArrayInputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(name = "check", description = "Lists all of a recipe's problems, one a line, without computing a row.")
final class CheckCommand implements Callable<Integer> {
    @ParentCommand
    private Main main;

    @Mixin
    private final RecipeFlags recipe = new RecipeFlags();

    @Mixin
    private final EngineFlags engine = new EngineFlags();

    @Override
    public Integer call() {
        Logging.warningsOnly();
        Recipe document = Recipe.read(recipe.file());
        CheckReport report = engine.call(started -> started.check(document, recipe.options(engine.limits())));

        String lines = report.problems().stream().map(problem -> problem + "\n").collect(joining());
        Outputs.print(new ByteArrayInputStream(lines.getBytes(UTF_8)), main.out());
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
