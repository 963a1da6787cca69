package io.github.cameltransform.internal.warehouse.models;

import io.github.cameltransform.api.BuildOptions;
import io.github.cameltransform.api.BuildReport;
import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sandbox.Database;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.warehouse.Warehouses;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Builds and checks model projects. Thread-safe. */
public record Models(Warehouses warehouses) {

    /** Throws if any model fails, with the report in the error. */
    public BuildReport build(Path directory, BuildOptions options, Workspace workspace) {
        Project project = new ProjectReader(directory, warehouses, workspace).read(options);
        if (!project.problems().isEmpty()) {
            Stream<TransformError> ofModels = project.inOrder().stream()
                    .flatMap(model ->
                            model.body() instanceof Model.Faulty faulty ? faulty.problems().stream() : Stream.empty());
            throw Outcome.together(
                            Stream.concat(project.problems().stream(), ofModels).toList())
                    .exception();
        }
        Set<String> named = project.named(options.models());
        workspace.enter(Stage.TRANSFORM);
        Database database = warehouses.at(project.database());
        List<Outcome> outcomes = database.builds()
                .pass(
                        database,
                        workspace,
                        () -> new Build(project, named, options, warehouses, database, workspace).run());
        BuildReport report = new BuildReport(outcomes);
        List<TransformError> errors =
                outcomes.stream().flatMap(outcome -> outcome.errors().stream()).toList();
        if (!errors.isEmpty()) {
            throw Outcome.together(errors).withReport(report).exception();
        }
        return report;
    }

    public CheckReport check(Path directory, BuildOptions options, Workspace workspace) {
        Project project;
        try {
            project = new ProjectReader(directory, warehouses, workspace).read(options);
        } catch (TransformException unreadable) {
            workspace.checkpoint();
            return new CheckReport(List.of(unreadable.error()), List.of());
        }
        workspace.enter(Stage.TRANSFORM);
        return new ProjectCheck(project, warehouses, workspace).run();
    }
}
