package io.github.cameltransform.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.IntStream;

/** A project in layers of twenty models. Every fourth is a view; each table joins two models of the layer before it. */
record GeneratedProject(Path directory, int models, int rows) {
    private static final int WIDTH = 20;

    static GeneratedProject in(Path parent, String name, int models, int rows) throws IOException {
        GeneratedProject project = new GeneratedProject(parent.resolve(name + "-" + models), models, rows);
        Path folder = Files.createDirectories(project.directory.resolve("transform/m"));
        for (int i = 0; i < models; i++) {
            Files.writeString(
                    folder.resolve("m" + i + ".sql"), "@config materialized=" + kind(i) + "\n" + project.select(i));
        }
        Files.deleteIfExists(project.database());
        return project;
    }

    Path database() {
        return directory.resolve("warehouse.duckdb");
    }

    /** The statement that builds a model by hand. */
    String create(int model) {
        return "create or replace " + kind(model) + " m.m" + model + " as " + select(model);
    }

    /** A query whose one value depends on every model of the last layer. */
    String total() {
        return IntStream.range(Math.max(0, models - WIDTH), models)
                .mapToObj(i -> "from m.m" + i)
                .collect(joining(" union all ", "select sum(n)::bigint as total from (", ")"));
    }

    String describe() {
        return String.format(Locale.ROOT, "%,d models of %,d rows", models, rows);
    }

    private static String kind(int model) {
        return (model + model / WIDTH) % 4 == 3 ? "view" : "table";
    }

    private String select(int model) {
        if (model < WIDTH) {
            return "select range as id, (range * " + (model + 1)
                    + ") % 1000 as n, 'label ' || range % 50 as label from range(" + rows + ")";
        }
        int above = model - WIDTH;
        return kind(model).equals("view")
                ? "select id, n + 1 as n, label from m.m" + above
                : "select id, (a.n + b.n) %% 1000 as n, a.label from m.m%d a join m.m%d b using (id)"
                        .formatted(above, above - above % WIDTH + (above + 1) % WIDTH);
    }
}
