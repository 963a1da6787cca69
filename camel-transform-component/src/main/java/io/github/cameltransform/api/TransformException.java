package io.github.cameltransform.api;

/** Carries a {@link TransformError}. It has no stack trace: the fault is in the input, and the error says where. */
public sealed class TransformException extends RuntimeException permits RetryableTransformException {
    private static final long serialVersionUID = 1;

    private final TransformError.Fields error;

    TransformException(TransformError error) {
        super(error.toString());
        this.error = error.fields();
    }

    public TransformError error() {
        return new TransformError(error);
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
