package io.github.cameltransform.internal.run;

import io.github.cameltransform.internal.recipe.ParameterValue;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Recent;
import java.util.Map;
import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.recipe.RecipeDefinition;
import io.github.cameltransform.internal.table.DeclaredTable;
import java.util.List;
import java.util.Optional;

/**
 * What is known of a recipe without any data. In a recipe with problems, it holds only the sound parts.
 *
 * @param steps those that passed vetting, in order
 */
record Plan(RecipeDefinition definition, List<PlannedStep> steps, Optional<DeclaredTable> table, List<Check> checks, Recent<Shape, Binder.Binding> bindings) {
private static final int MOST_BINDINGS_KEPT = 8;

/** All that decides how the steps bind to sources in memory. A value can decide a type. */
record Shape(List<Relation.Source> sources, Map<String, ParameterValue> parameters) {}

Plan(RecipeDefinition definition, List<PlannedStep> steps, Optional<DeclaredTable> table, List<Check> checks) { this(definition, steps, table, checks, new Recent<>(MOST_BINDINGS_KEPT)); } }
