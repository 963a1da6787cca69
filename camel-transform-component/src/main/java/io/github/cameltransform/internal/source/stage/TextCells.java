package io.github.cameltransform.internal.source.stage;

import io.github.cameltransform.internal.sandbox.FileAccess;

/**
 * A SELECT of a source's cells as text, and what a sandbox needs to run it.
 *
 * @param normalized whether those with a stated type have passed a {@link RowGate}, or are still as the file spells them
 */
record TextCells(String select, FileAccess fileAccess, boolean normalized) {}
