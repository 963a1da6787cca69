/** Which files this process has locked. Every layer may use it, and it uses none. */
@NullMarked
package io.github.cameltransform.internal.lock;

import org.jspecify.annotations.NullMarked;
