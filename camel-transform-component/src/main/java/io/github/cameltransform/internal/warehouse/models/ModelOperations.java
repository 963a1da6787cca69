package io.github.cameltransform.internal.warehouse.models;

import io.github.cameltransform.api.BuildOptions;
import io.github.cameltransform.api.BuildReport;
import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Lineage;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.runtime.FairLock;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Database;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.testing.TestCase;
import io.github.cameltransform.internal.warehouse.Warehouses;
import io.github.cameltransform.internal.warehouse.continuous.ChangeLogAccess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Builds, checks, tests and traces model projects. Thread-safe. */
public record ModelOperations(Warehouses warehouses, ChangeLogAccess changeLogAccess) {

    /** Throws if any model fails, with the report in the error. */
    public BuildReport build(Path directory, BuildOptions options, Workspace workspace) {
        Project project = requireSound(new ProjectReader(directory, warehouses, workspace).read(options));
        Set<String> named = project.named(options.models());
        workspace.enter(Stage.TRANSFORM);
        Database database = warehouses.at(project.database());
        List<ModelOutcome> outcomes = FairLock.call(
                database,
                "build",
                workspace,
                () -> changeLogAccess.whileCaughtUp(
                        project.database(),
                        workspace,
                        () -> new Build(project, named, options, warehouses, database, workspace).run()));
        BuildReport report = new BuildReport(outcomes);
        List<TransformError> errors =
                outcomes.stream().flatMap(outcome -> outcome.errors().stream()).toList();
        if (!errors.isEmpty()) {
            throw ModelOutcome.together(errors).withReport(report).exception();
        }
        return report;
    }

    public CheckReport check(Path directory, BuildOptions options, Workspace workspace) {
        Project project;
        try {
            project = new ProjectReader(directory, warehouses, workspace).read(options);
        } catch (TransformException unreadable) {
            workspace.checkpoint();
            return new CheckReport(List.of(unreadable.error()), List.of(), List.of());
        }
        workspace.enter(Stage.TRANSFORM);
        Supplier<CheckReport> check =
                () -> new ProjectCheck(ModelBuilder.inMemory(project, warehouses, workspace)).run();
        return Files.isRegularFile(project.database())
                ? changeLogAccess.whileMerged(project.database(), workspace, check)
                : check.get();
    }

    /** Those of the models that the options name, or else all. There is at least one. */
    public List<TestCase> tests(Path directory, BuildOptions options, Workspace workspace) {
        ProjectReader reader = new ProjectReader(directory, warehouses, workspace);
        Project project = requireSound(reader.readWithoutDatabase(options));
        Set<String> named = project.named(options.models());
        List<ModelTest> tests = Problems.strictly(problems -> reader.readTests(project, problems)).stream()
                .filter(test -> named.isEmpty() || named.contains(test.model().key()))
                .toList();
        if (tests.isEmpty()) {
            throw ErrorCode.RUN_RECIPE_INVALID
                    .error(
                            "the project has no tests" + (named.isEmpty() ? "" : " of " + Names.list(options.models()))
                                    + ". Add a file tests/NAME.yml with tests: [{name: …, model: …, given: {TABLE: [rows]}, expect: [rows]}].")
                    .exception();
        }
        return new ProjectTests(project, warehouses).cases(tests, workspace);
    }

    /** Of the models that the options name and all that they read, or else of all. */
    public Lineage lineage(Path directory, BuildOptions options, Workspace workspace) {
        Project project = requireSound(new ProjectReader(directory, warehouses, workspace).read(options));
        workspace.enter(Stage.TRANSFORM);
        return new ProjectLineage(ModelBuilder.inMemory(project, warehouses, workspace))
                .trace(options.models().isEmpty() ? project.models().keySet() : project.named(options.models()));
    }

    private static Project requireSound(Project project) {
        if (!project.problems().isEmpty()) {
            Stream<TransformError> ofModels = project.inOrder().stream().flatMap(model -> model.problems().stream());
            ModelOutcome.requireNone(
                    Stream.concat(project.problems().stream(), ofModels).toList());
        }
        return project;
    }
}
