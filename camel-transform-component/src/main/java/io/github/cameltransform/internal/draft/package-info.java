/**
 * Writes a first recipe for a file, from what the readers find in all of it.
 * Names from the file are quoted here, for YAML and for SQL.
 */
@NullMarked
package io.github.cameltransform.internal.draft;

import org.jspecify.annotations.NullMarked;
