package io.github.cameltransform.starter.internal;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.BuildOptions;
import io.github.cameltransform.api.BuildReport;
import io.github.cameltransform.api.TransformException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "models",
        description = "Builds the models of a project that are out of date.",
        footer = {
            "  camel-transform models --project project --parallel",
            "  camel-transform models gold.revenue --force"
        })
final class ModelsCommand extends EngineCommand implements ReadsProject {
    private static final int DEFAULT_WORKERS = 4;

    @Parameters(paramLabel = "MODEL", description = "Builds only these, and what they read.")
    private List<String> models = new ArrayList<>();

    @Option(names = "--project", paramLabel = "DIR", description = "The project's directory (the working directory).")
    private Path project = Path.of(".");

    @Mixin
    private final EnvironmentFlag environment = new EnvironmentFlag();

    @Option(
            names = "--source-root",
            paramLabel = "DIR",
            description = "Where the paths of sources start (the project).")
    private @Nullable Path sourceRoot;

    @Option(names = "--force", description = "Builds models that are up to date, too.")
    private boolean force;

    @Option(names = "--full-refresh", description = "Discards what incremental models have accumulated.")
    private boolean fullRefresh;

    @Option(names = "--parallel", description = "Builds independent models at once.")
    private boolean parallel;

    @Option(
            names = "--workers",
            paramLabel = "N",
            description = "The most models at once (" + DEFAULT_WORKERS + " with --parallel).")
    private @Nullable Integer workers;

    @Option(names = "--json", description = "Prints the report as JSON.")
    private boolean json;

    @Override
    public Path project() {
        return project;
    }

    @Override
    void perform() {
        BuildOptions options = options();
        try {
            print(withEngine(started -> started.build(project, options)));
        } catch (TransformException failure) {
            failure.error().report().ifPresent(this::print);
            throw failure;
        }
    }

    private BuildOptions options() {
        BuildOptions options = BuildOptions.defaults()
                .withLimits(limits())
                .withModels(models)
                .withWorkers(workers != null ? workers : parallel ? DEFAULT_WORKERS : 1);
        options = environment.applyTo(options);
        options = sourceRoot == null ? options : options.withSourceRoot(sourceRoot);
        options = force ? options.withForce() : options;
        return fullRefresh ? options.withFullRefresh() : options;
    }

    private void print(BuildReport report) {
        String text = json
                ? report.toJson() + "\n"
                : report.models().stream().map(ModelsCommand::line).collect(joining());
        Outputs.print(text, main.out());
    }

    private static String line(BuildReport.Model model) {
        long rows = model.rows().orElse(-1);
        return String.format(Locale.ROOT, "%-8s %s", model.status().id(), model.name())
                + (rows < 0 ? "" : " (" + rows + (rows == 1 ? " row)" : " rows)"))
                + model.error().map(error -> ": " + error).orElse("")
                + "\n";
    }
}
