package io.github.cameltransform.benchmarks;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.BuildOptions;
import io.github.cameltransform.api.BuildReport;
import io.github.cameltransform.api.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** What a model project costs: a whole build, a build with nothing to do, and planning at two sizes. */
final class ModelBuilds implements Comparison.Contest {
    private static final int MODELS = 200;

    private interface Side {
        /** Gives what the sides must agree on. */
        String run(TransformEngine engine) throws SQLException, IOException;
    }

    private final TransformEngine engine = TransformEngine.create();
    private final String workload;
    private final Side baseline;
    private final Side candidate;
    private String baselineOutput = "";
    private String candidateOutput = "";

    private ModelBuilds(String workload, Side baseline, Side candidate) {
        this.workload = workload;
        this.baseline = baseline;
        this.candidate = candidate;
    }

    static Comparison whole(int rows) {
        return new Comparison("models-whole", 1.25, directory -> {
            GeneratedProject project = GeneratedProject.in(directory, "whole", MODELS, rows);
            return new ModelBuilds(project.describe(), engine -> byHand(project), engine -> fromNothing(project));
        });
    }

    static Comparison unchanged(int rows) {
        return new Comparison("models-unchanged", 0.1, directory -> {
            GeneratedProject whole = GeneratedProject.in(directory, "whole", MODELS, rows);
            GeneratedProject built = GeneratedProject.in(directory, "built", MODELS, rows);
            return new ModelBuilds(
                    whole.describe(), engine -> fromNothing(whole), engine -> buildAndTotal(built, engine));
        });
    }

    /** Both have been built, so a build reads, vets, orders and skips every model. */
    static Comparison planning() {
        return new Comparison("models-planning", 11, directory -> {
            GeneratedProject few = GeneratedProject.in(directory, "planned", MODELS, 1);
            GeneratedProject many = GeneratedProject.in(directory, "planned", 10 * MODELS, 1);
            return new ModelBuilds(
                    many.describe() + ", beside a tenth",
                    engine -> skipsAll(few, engine),
                    engine -> skipsAll(many, engine));
        });
    }

    private static String byHand(GeneratedProject project) throws SQLException, IOException {
        Path file = project.directory().resolve("by_hand.duckdb");
        Files.deleteIfExists(file);
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:" + file);
                Statement statement = duckDb.createStatement()) {
            statement.execute("set threads = 1; create schema m");
            for (int i = 0; i < project.models(); i++) {
                statement.execute(project.create(i));
            }
            try (ResultSet total = statement.executeQuery(project.total())) {
                total.next();
                return total.getString(1);
            }
        }
    }

    // An engine of its own, so that opening and closing the file count on both sides.
    private static String fromNothing(GeneratedProject project) throws IOException {
        Files.deleteIfExists(project.database());
        try (TransformEngine own = TransformEngine.create()) {
            return buildAndTotal(project, own);
        }
    }

    private static String buildAndTotal(GeneratedProject project, TransformEngine engine) {
        engine.build(project.directory(), BuildOptions.defaults());
        return String.valueOf(engine.execute(project.database(), project.total(), RunOptions.defaults())
                .iterator()
                .next()
                .get("total"));
    }

    private static String skipsAll(GeneratedProject project, TransformEngine engine) {
        BuildReport report = engine.build(project.directory(), BuildOptions.defaults());
        return "whole: " + (report.models().size() == project.models()) + ", built: " + report.changed();
    }

    @Override
    public String workload() {
        return workload;
    }

    @Override
    public void baseline() throws SQLException, IOException {
        baselineOutput = baseline.run(engine);
    }

    @Override
    public void candidate() throws SQLException, IOException {
        candidateOutput = candidate.run(engine);
    }

    @Override
    public boolean outputsAgree() {
        return candidateOutput.equals(baselineOutput);
    }

    @Override
    public void close() {
        engine.close();
    }
}
