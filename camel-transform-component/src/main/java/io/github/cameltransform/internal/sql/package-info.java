/**
 * Users' SQL: DuckDB's parse of it as a tree, the vetting of that tree,
 * and the statements of ours that hold it as a subquery.
 */
@NullMarked
package io.github.cameltransform.internal.sql;

import org.jspecify.annotations.NullMarked;
