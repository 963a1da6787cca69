/**
 * Opening, confining, pooling and cancelling DuckDB.
 * No other package touches JDBC.
 */
@NullMarked
package io.github.cameltransform.internal.sandbox;

import org.jspecify.annotations.NullMarked;
