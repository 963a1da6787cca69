package io.github.cameltransform.starter.internal;

import java.nio.file.Path;

/** A command whose errors may name a line of a project's file. */
interface ReadsProject {
    /** Where such a file's path starts. If the command was given a recipe, there is nothing under it. */
    Path project();
}
