package io.github.cameltransform.api;

import java.nio.file.Path;
import java.util.Optional;

/** How a continuous transform stands. Not for implementing: later releases may add methods. */
public interface TransformStatus {

    enum State {
        RUNNING,
        PAUSED,
        FAILED
    }

    Path database();

    String name();

    State state();

    /** The changes of its source that its target does not yet reflect. */
    long lag();

    Optional<String> lastError();
}
