package io.github.cameltransform.internal.source.stage;

import io.github.cameltransform.internal.sandbox.FileAccess;

/** A SELECT of a source's cells as text, and what a sandbox needs to run it. */
record TextCells(String select, FileAccess fileAccess) {}
