package io.github.cameltransform.api;

/** A failure after which the same message may succeed. It has its own class because {@code onException} matches by class. */
public final class RetryableTransformException extends TransformException {
    private static final long serialVersionUID = 1;

    RetryableTransformException(TransformError error) {
        super(error);
    }
}
