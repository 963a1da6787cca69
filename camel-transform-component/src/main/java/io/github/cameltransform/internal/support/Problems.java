package io.github.cameltransform.internal.support;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Collects errors, so that a check can report all of them and a run the first. */
public final class Problems {
    private static final int MOST_KEPT = 1000;

    private final Set<TransformError> errors = new LinkedHashSet<>();

    /** Keeps the error. Once a thousand are kept it throws the first instead, so that junk is refused quickly. */
    public void add(TransformError error) {
        if (errors.size() == MOST_KEPT && !errors.contains(error)) {
            throwFirst();
        }
        errors.add(error);
    }

    /** The work's result; or nothing, when it failed and its error was kept. */
    public <T> Optional<T> attempt(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (TransformException e) {
            add(e.error());
            return Optional.empty();
        }
    }

    /** The work's result, unless it met a problem: then the first is thrown. */
    public static <T> T strictly(Function<Problems, T> work) {
        Problems problems = new Problems();
        Optional<T> result = problems.attempt(() -> work.apply(problems));
        problems.throwFirst();
        return result.orElseThrow();
    }

    public boolean isEmpty() {
        return errors.isEmpty();
    }

    public List<TransformError> all() {
        return List.copyOf(errors);
    }

    private void throwFirst() {
        if (!errors.isEmpty()) {
            throw errors.iterator().next().exception();
        }
    }
}
