package io.github.cameltransform.camel;

/** What a {@code transform:} endpoint does. Later releases may add operations. */
public enum TransformOperation {
    RUN,
    CHECK,
    REPLAY,
    QUERY,
    MODELS,
    EXECUTE,
    INSERT,
    CHANGES
}
