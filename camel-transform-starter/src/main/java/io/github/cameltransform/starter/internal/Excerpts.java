package io.github.cameltransform.starter.internal;

import io.github.cameltransform.api.TransformError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An error's line and caret, as a terminal needs them. */
final class Excerpts {
    private static final Pattern PLACE = Pattern.compile("([^:]+):([1-9]\\d{0,8}): ");

    private Excerpts() {}

    static Optional<String> of(TransformError error, Object command) {
        return error.excerpt()
                .map(Excerpts::withCaretInPlace)
                .or(() -> command instanceof ReadsProject reader ? quote(error, reader.project()) : Optional.empty());
    }

    // The engine puts a space before the caret for each character, however wide that is.
    private static String withCaretInPlace(String excerpt) {
        int lineEnd = excerpt.lastIndexOf('\n');
        int caret = excerpt.lastIndexOf('^') - lineEnd - 1;
        int cells = TerminalText.width(TerminalText.onOneLine(excerpt.substring(0, caret)));
        return excerpt.substring(0, lineEnd + 1) + " ".repeat(cells) + "^";
    }

    // Of a directive, an assertion or a contract, the engine gives only FILE:LINE.
    private static Optional<String> quote(TransformError error, Path project) {
        Matcher place = PLACE.matcher(error.detail());
        if (!place.lookingAt()) {
            return Optional.empty();
        }
        try {
            return Files.readString(project.resolve(place.group(1)))
                    .lines()
                    .skip(Long.parseLong(place.group(2)) - 1)
                    .findFirst()
                    .map(line -> line.strip() + "\n^");
        } catch (IOException | InvalidPathException e) {
            return Optional.empty();
        }
    }
}
