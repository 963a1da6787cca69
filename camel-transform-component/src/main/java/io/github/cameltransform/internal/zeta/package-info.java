/**
 * SeaTunnel's Zeta dialect: a query is read once, and compiled for each set of columns
 * to one DuckDB SELECT that computes what Zeta would.
 */
@NullMarked
package io.github.cameltransform.internal.zeta;

import org.jspecify.annotations.NullMarked;
