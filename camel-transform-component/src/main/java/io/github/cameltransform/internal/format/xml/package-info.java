@NullMarked
package io.github.cameltransform.internal.format.xml;

import org.jspecify.annotations.NullMarked;
