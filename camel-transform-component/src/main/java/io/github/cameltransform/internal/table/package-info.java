/**
 * The table: its declared columns and their contract with the last step, its order and encodings,
 * and the sealed bytes from which it is read.
 */
@NullMarked
package io.github.cameltransform.internal.table;

import org.jspecify.annotations.NullMarked;
