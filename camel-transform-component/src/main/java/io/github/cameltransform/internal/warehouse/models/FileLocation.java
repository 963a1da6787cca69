package io.github.cameltransform.internal.warehouse.models;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.support.Problems;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** A file of the project, by its path from there, and a line of it; 0 for the file as a whole. */
record FileLocation(String file, int line) {

    FileLocation at(int otherLine) {
        return new FileLocation(file, otherLine);
    }

    /** The error, said of this location. */
    TransformError own(TransformError error) {
        TransformError located = error.withDetail(this + ": " + error.detail());
        return line == 0 || error.source().isPresent() ? located : located.withLine(line);
    }

    /** For an error whose line, if it has one, is a line of this file. */
    TransformError locate(TransformError error) {
        return at(error.line()
                        .filter(own -> error.source().isEmpty())
                        .map(Long::intValue)
                        .orElse(line))
                .own(error);
    }

    TransformException invalid(String detail) {
        return own(ErrorCode.RUN_RECIPE_INVALID.error(detail)).exception();
    }

    /** Does the work, and says its error of this location. */
    <T> T owning(Supplier<T> work) {
        try {
            return work.get();
        } catch (TransformException e) {
            throw own(e.error()).exception();
        }
    }

    /** Does the work on the whole text of the file, and adds its problems. */
    <T> Optional<T> reading(Problems problems, Function<Problems, T> work) {
        Problems found = new Problems();
        Optional<T> result = found.attempt(() -> work.apply(found));
        found.all().forEach(error -> problems.add(locate(error)));
        return result;
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
