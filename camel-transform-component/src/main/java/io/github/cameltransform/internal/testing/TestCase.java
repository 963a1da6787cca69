package io.github.cameltransform.internal.testing;

import io.github.cameltransform.internal.runtime.Workspace;
import java.util.Optional;
import java.util.function.Function;

/** A test that is ready to run. Its trial gives what differs, or throws the error that came in place of the rows. */
public record TestCase(String name, Function<Workspace, Optional<String>> trial) {}
