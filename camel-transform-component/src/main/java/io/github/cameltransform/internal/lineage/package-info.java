/**
 * Which columns feed which, traced through DuckDB's parse of vetted SELECTs that bind.
 * Where the parse cannot tell, a column gets every candidate and is marked approximate.
 */
@NullMarked
package io.github.cameltransform.internal.lineage;

import org.jspecify.annotations.NullMarked;
