package io.github.cameltransform.starter.internal;

import io.github.cameltransform.api.BuildOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which of a project's environments a command works in. */
final class EnvironmentFlag {
    @Option(names = "--env", paramLabel = "NAME", description = "One of the environments in a project's project.yml.")
    private @Nullable String name;

    BuildOptions applyTo(BuildOptions options) {
        return name == null ? options : options.withEnvironment(name);
    }
}
