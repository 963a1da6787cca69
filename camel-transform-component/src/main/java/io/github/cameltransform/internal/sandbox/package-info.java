/**
 * Opening, locking and cancelling DuckDB, and the scratch space and threads of a run.
 * No other package touches JDBC.
 */
@NullMarked
package io.github.cameltransform.internal.sandbox;

import org.jspecify.annotations.NullMarked;
