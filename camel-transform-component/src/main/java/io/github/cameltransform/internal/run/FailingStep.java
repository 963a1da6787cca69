package io.github.cameltransform.internal.run;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the step in which an expression failed on a row, when DuckDB gives no position. The steps ran as one query, so
 * it walks back from the last for as long as a step that is read fails in the same way on its own.
 */
final class FailingStep {
    private final List<Relation> relations;
    private final Sandbox sandbox;
    private final DuckDbException failure;

    FailingStep(List<Relation> relations, Sandbox sandbox, DuckDbException failure) {
        this.relations = relations;
        this.sandbox = sandbox;
        this.failure = failure;
    }

    Relation.Step before(Relation.Step last) {
        Relation.Step suspect = last;
        try {
            for (int i = relations.indexOf(last) - 1; i >= 0; i--) {
                if (relations.get(i) instanceof Relation.Step step
                        && suspect.reads().contains(Names.key(step.name()))
                        && failsAlike(step)) {
                    suspect = step;
                }
            }
        } catch (TransformException pastCeiling) {
            // The run's own failure matters more than that the search for its step was cut short.
        }
        return suspect;
    }

    private boolean failsAlike(Relation.Step step) {
        Optional<DuckDbException> whole = compute(step, "columns(*)");
        if (whole.isEmpty() || isAlike(whole.get())) {
            return whole.isPresent();
        }
        // A column that the run never used failed first, and may hide the one that matters.
        return IntStream.rangeClosed(
                        1, Binder.columnsOf(step, relations, sandbox).size())
                .anyMatch(position ->
                        compute(step, "#" + position).filter(this::isAlike).isPresent());
    }

    private Optional<DuckDbException> compute(Relation.Step step, String columns) {
        try {
            new Query()
                    .with(relations.subList(0, relations.indexOf(step) + 1))
                    .add("select max(hash(" + columns + ")) from " + identifier(step.name()))
                    .runIn(sandbox);
            return Optional.empty();
        } catch (DuckDbException e) {
            return Optional.of(e);
        }
    }

    // On its own a step may meet another bad row first, so the values in the message do not count.
    private boolean isAlike(DuckDbException other) {
        return other.reason().equals(failure.reason()) && withoutValues(other).equals(withoutValues(failure));
    }

    private static String withoutValues(DuckDbException e) {
        return e.words()
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("\"[^\"]*\"|'[^']*'", "")
                .replaceAll("-?\\b\\d[\\d.]*", "");
    }
}
