/** Files and bytes. It needs nothing else of the project, so every layer and the starter may use it. */
@NullMarked
package io.github.cameltransform.internal.io;

import org.jspecify.annotations.NullMarked;
