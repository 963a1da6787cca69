package io.github.cameltransform.starter.manual;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import java.io.PrintStream;
import java.nio.file.Path;
import org.apache.camel.builder.RouteBuilder;

/** What a Java snippet of the manual stands in: it is the body of {@code configure}, and may use these variables. */
public abstract class JavaSnippet extends RouteBuilder {
    protected TransformEngine engine;
    protected Recipe recipe;
    protected RunOptions options;
    protected Path recipeFile;
    protected Path projectDirectory;
    protected Path csvFile;
    protected Path tables;

    /** Stands in for {@code System.out}. */
    protected PrintStream out;
}
