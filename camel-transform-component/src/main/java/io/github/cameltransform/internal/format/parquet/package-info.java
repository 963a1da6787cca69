@NullMarked
package io.github.cameltransform.internal.format.parquet;

import org.jspecify.annotations.NullMarked;
