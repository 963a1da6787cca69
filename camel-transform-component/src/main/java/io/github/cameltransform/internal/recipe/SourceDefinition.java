package io.github.cameltransform.internal.recipe;

import java.util.List;
import java.util.Optional;

/**
 * A source as the recipe states it.
 *
 * @param path absent when the caller supplies the data
 * @param columns those that the data must have; may be empty
 */
public record SourceDefinition(String name, Optional<String> path, List<String> columns) {}
