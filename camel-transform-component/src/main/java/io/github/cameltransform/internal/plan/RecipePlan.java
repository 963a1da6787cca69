package io.github.cameltransform.internal.plan;

import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.recipe.ParameterValue;
import io.github.cameltransform.internal.recipe.RecipeDefinition;
import io.github.cameltransform.internal.support.LruCache;
import io.github.cameltransform.internal.table.DeclaredTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is known of a recipe without any data. In a recipe with problems, it holds only the sound parts.
 *
 * @param steps those that passed vetting, in order
 */
public record RecipePlan(
        RecipeDefinition definition,
        List<PlannedStep> steps,
        Optional<DeclaredTable> table,
        List<Check> checks,
        LruCache<Shape, Binder.Binding> bindings) {
    private static final int MOST_BINDINGS_KEPT = 8;

    /** All that decides how the steps bind. A value can decide a type. */
    public record Shape(List<String> sources, Map<String, ParameterValue> parameters) {}

    public RecipePlan(
            RecipeDefinition definition, List<PlannedStep> steps, Optional<DeclaredTable> table, List<Check> checks) {
        this(definition, steps, table, checks, new LruCache<>(MOST_BINDINGS_KEPT));
    }
}
