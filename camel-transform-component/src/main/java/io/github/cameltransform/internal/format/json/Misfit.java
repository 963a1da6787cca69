package io.github.cameltransform.internal.format.json;

/** What is at a path cannot be a row. The refusal is finished once the paths that the document has are known. */
final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final long line;

    Misfit(long line, String cause) {
        super(cause, null, false, false);
        this.line = line;
    }

    long line() {
        return line;
    }
}
