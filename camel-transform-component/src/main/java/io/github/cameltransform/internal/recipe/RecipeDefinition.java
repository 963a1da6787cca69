package io.github.cameltransform.internal.recipe;

import java.util.List;
import java.util.Optional;

/** A well-formed recipe. Whether its parts fit together is for the planner to say. */
public record RecipeDefinition(
        String timezone,
        List<SourceDefinition> sources,
        String engine,
        List<StepDefinition> steps,
        TableDefinition table,
        List<Unit> units,
        List<CheckDefinition> checks,
        List<ParameterDefinition> parameters,
        boolean pinnedClock,
        List<TestDefinition> tests) {
    public static final String DUCKDB_ENGINE = "duckdb_sql";

    public record TableDefinition(
            String name, Optional<String> description, List<String> grain, List<ColumnDefinition> columns) {}

    public record ColumnDefinition(String name, String type, boolean nullable, Optional<String> description) {}

    public record Unit(String column, String unit) {}

    public RecipeDefinition withSources(List<SourceDefinition> others) {
        return new RecipeDefinition(
                timezone, others, engine, steps, table, units, checks, parameters, pinnedClock, tests);
    }

    public List<String> parameterNames() {
        return parameters.stream().map(ParameterDefinition::name).toList();
    }
}
