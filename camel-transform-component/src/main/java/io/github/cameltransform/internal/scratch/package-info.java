/** Private temporary directories, which not even a killed process leaves behind for long. */
@NullMarked
package io.github.cameltransform.internal.scratch;

import org.jspecify.annotations.NullMarked;
