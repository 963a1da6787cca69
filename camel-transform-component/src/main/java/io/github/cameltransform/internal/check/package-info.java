/**
 * The check language: each assertion compiles to one vetted predicate,
 * which DuckDB evaluates on the finished table.
 */
@NullMarked
package io.github.cameltransform.internal.check;

import org.jspecify.annotations.NullMarked;
