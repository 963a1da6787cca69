/**
 * Java rows on their way into a query and out of it, with their types kept.
 * They cross as text, because the driver passes times through the host's zone.
 */
@NullMarked
package io.github.cameltransform.internal.rows;

import org.jspecify.annotations.NullMarked;
