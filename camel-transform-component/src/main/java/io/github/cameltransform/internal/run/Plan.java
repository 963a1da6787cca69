package io.github.cameltransform.internal.run;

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
record Plan(RecipeDefinition definition, List<PlannedStep> steps, Optional<DeclaredTable> table, List<Check> checks) {}
