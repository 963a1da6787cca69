/**
 * The small things that every other package needs one of:
 * names, quoting, positions in text, digests and collected problems.
 */
@NullMarked
package io.github.cameltransform.internal.support;

import org.jspecify.annotations.NullMarked;
