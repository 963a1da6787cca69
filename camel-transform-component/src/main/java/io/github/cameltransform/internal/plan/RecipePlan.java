package io.github.cameltransform.internal.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.recipe.ParameterValue;
import io.github.cameltransform.internal.recipe.RecipeDefinition;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.RowOrder;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.source.stage.OpenSources;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.LruCache;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.DeclaredTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The plan of a recipe. Of one with problems, it holds only the sound parts.
 *
 * @param steps those that passed vetting, in order
 */
public record RecipePlan(
        Recipe recipe,
        RecipeDefinition definition,
        List<PlannedStep> steps,
        Optional<DeclaredTable> table,
        List<Check> checks,
        LruCache<Shape, Binder.Binding> bindings)
        implements Plan {
    private static final int MOST_BINDINGS_KEPT = 8;

    /** All that decides how the steps bind. A value can decide a type. */
    record Shape(List<String> sources, Map<String, ParameterValue> parameters) {}

    public RecipePlan(
            Recipe recipe,
            RecipeDefinition definition,
            List<PlannedStep> steps,
            Optional<DeclaredTable> table,
            List<Check> checks) {
        this(recipe, definition, steps, table, checks, new LruCache<>(MOST_BINDINGS_KEPT));
    }

    @Override
    public List<SourceDefinition> sources() {
        return definition.sources();
    }

    @Override
    public RowOrder rowOrder() {
        return RowOrder.ANY;
    }

    @Override
    public ObjectNode toJson(Arguments arguments) {
        ObjectNode json = Json.object().put("recipe", recipe.text());
        ObjectNode parameters = json.putObject("parameters");
        arguments.values().forEach((name, value) -> parameters.put(name, value.text()));
        arguments
                .functions()
                .forEach(function -> json.withObjectProperty("functions").put(function.name(), function.version()));
        return json;
    }

    @Override
    public BoundPlan bind(OpenSources sources, Arguments arguments, Sandbox sandbox, Limits limits) {
        ChainMemory.of(this, limits.memoryBytes()).requireWithinLimit();
        Binder.Binding binding = bindings.get(
                new Shape(sources.shapes(), arguments.values()),
                () -> Problems.strictly(problems -> new Binder(this, sandbox, problems).bind(sources.relations())));
        return new BoundPlan(
                binding.relations(sources.relations()), binding.contract().orElseThrow(), checks);
    }
}
