/**
 * The database file: its format, what it holds, and getting data into it.
 * What is built there is in the packages below.
 */
@NullMarked
package io.github.cameltransform.internal.warehouse;

import org.jspecify.annotations.NullMarked;
