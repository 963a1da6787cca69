@NullMarked
package io.github.cameltransform.internal.document;

import org.jspecify.annotations.NullMarked;
