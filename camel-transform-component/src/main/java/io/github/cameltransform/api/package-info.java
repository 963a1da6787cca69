/**
 * What users hold: recipes, options, tables, run records and errors.
 * Everything here stays compatible in every later release.
 */
@NullMarked
package io.github.cameltransform.api;

import org.jspecify.annotations.NullMarked;
