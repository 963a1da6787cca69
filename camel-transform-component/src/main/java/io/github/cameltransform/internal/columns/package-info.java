/**
 * The column steps: add, drop, rename and cast, as Teckel spells them.
 * Each compiles to one SELECT, which is vetted like a written one.
 */
@NullMarked
package io.github.cameltransform.internal.columns;

import org.jspecify.annotations.NullMarked;
