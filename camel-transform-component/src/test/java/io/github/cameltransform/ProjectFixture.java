package io.github.cameltransform;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.BuildOptions;
import io.github.cameltransform.api.BuildReport;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A project directory and an engine of its own, which lets go of the database after each test. */
abstract class ProjectFixture {
    static final BuildOptions DEFAULTS = BuildOptions.defaults();
    static final String TABLE = "@config materialized=table\n";

    @TempDir
    Path project;

    TransformEngine engine = TransformEngine.create();

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    void write(String file, String text) {
        try {
            Files.createDirectories(project.resolve(file).getParent());
            Files.writeString(project.resolve(file), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void model(String name, String text) {
        write("transform/" + name.replace('.', '/') + ".sql", text);
    }

    /** The report, whether or not a model failed. */
    BuildReport report(BuildOptions options) {
        try {
            return engine.build(project, options);
        } catch (TransformException e) {
            return e.error().report().orElseThrow(() -> e);
        }
    }

    /** The models that were not skipped, as {@code a.one, a.two:failed}. */
    String build(BuildOptions options) {
        return report(options).models().stream()
                .filter(model -> model.status() != BuildReport.Status.SKIPPED)
                .map(model -> model.name()
                        + (model.status() == BuildReport.Status.BUILT
                                ? ""
                                : ":" + model.status().id()))
                .sorted()
                .collect(joining(", "));
    }

    String build() {
        return build(DEFAULTS);
    }

    TransformError failure() {
        return Recipes.errorOf(() -> engine.build(project, DEFAULTS));
    }

    Path database() {
        return project.resolve("warehouse.duckdb");
    }

    /** The rows as CSV without its header, with a space between them. */
    String rows(String sql) {
        return rows(sql, RunOptions.defaults());
    }

    String rows(String sql, RunOptions options) {
        return Recipes.text(engine.execute(database(), sql, options))
                .lines()
                .skip(1)
                .collect(joining(" "));
    }

    /** As another program would, while the engine does not hold the file. */
    void byHand(String sql) throws SQLException {
        engine.close();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + database());
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        engine = TransformEngine.create();
    }
}
