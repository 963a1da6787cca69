package io.github.cameltransform.internal.io;

import java.io.IOException;

/** A file cannot be opened without costing this process a lock. The message is a cause and a cure, with no final stop. */
public final class FileInUseException extends IOException {
    private static final long serialVersionUID = 1;

    FileInUseException(String message) {
        super(message);
    }
}
