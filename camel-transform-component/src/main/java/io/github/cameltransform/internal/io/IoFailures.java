package io.github.cameltransform.internal.io;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Describes the failures whose message is only a path. */
public final class IoFailures {
    private IoFailures() {}

    public static String describe(IOException failure) {
        String message = requireNonNullElse(failure.getMessage(), "it ends too early");
        if (failure instanceof NoSuchFileException) {
            return message + " does not exist";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return "the file " + message + " is in the way";
        }
        return failure instanceof AccessDeniedException ? "access to " + message + " is denied" : message;
    }
}
