/**
 * Spring Boot auto-configuration.
 * It uses none of the command line, and is left out of the runnable jar.
 */
@NullMarked
package io.github.cameltransform.starter.spring;

import org.jspecify.annotations.NullMarked;
