/**
 * Model projects: a folder of SQL files, built in order into a database, rebuilding only what changed.
 * Start reading at {@code Models}.
 */
@NullMarked
package io.github.cameltransform.internal.warehouse.models;

import org.jspecify.annotations.NullMarked;
