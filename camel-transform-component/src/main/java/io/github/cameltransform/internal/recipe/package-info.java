/**
 * From a recipe's text to typed values: JSON and YAML become one tree with positions,
 * and the tree becomes a {@code RecipeDefinition}. No SQL is looked at here.
 */
@NullMarked
package io.github.cameltransform.internal.recipe;

import org.jspecify.annotations.NullMarked;
