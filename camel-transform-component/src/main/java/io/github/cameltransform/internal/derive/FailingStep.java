package io.github.cameltransform.internal.derive;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.plan.StepBinder;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the step in which an expression failed on a row, when DuckDB gives no position. The steps ran as one query, so it
 * walks back from the last for as long as a step that is read fails with the very same words on its own. All steps are
 * fenced for this, so that each meets the same first bad row alone as it does in the chain.
 */
final class FailingStep {

    private final List<Relation> relations;
    private final Sandbox sandbox;

    FailingStep(List<Relation> all, Relation.Step last, Sandbox sandbox) {
        this.relations = all.subList(0, all.indexOf(last) + 1).stream()
                .map(relation -> relation instanceof Relation.Step step ? step.fenced() : relation)
                .toList();
        this.sandbox = sandbox;
    }

    /** The columns are those of the last step that were wanted, as a select list. */
    TransformError blame(DuckDbException original, String columns) {
        Relation.Step suspect = (Relation.Step) relations.get(relations.size() - 1);
        DuckDbException failure = original;
        try {
            if (!suspect.reads().isEmpty()) {
                failure = compute(suspect, columns).orElse(original);
            }
            for (int i = relations.size() - 2; i >= 0; i--) {
                if (relations.get(i) instanceof Relation.Step step
                        && suspect.reads().contains(Names.key(step.name()))
                        && failsWith(failure.message(), step)) {
                    suspect = step;
                }
            }
        } catch (TransformException pastCeiling) {
            // The run's own failure matters more than that the search for its step was cut short.
        }
        return suspect.select().snippet().failed(failure);
    }

    private boolean failsWith(String words, Relation.Step step) {
        Optional<DuckDbException> whole = compute(step, "*columns(*)");
        if (whole.isEmpty() || whole.get().message().equals(words)) {
            return whole.isPresent();
        }
        // A column that the run never used failed first, and may hide the one that matters.
        return IntStream.rangeClosed(
                        1, StepBinder.columnsOf(step, relations, sandbox).size())
                .anyMatch(position -> compute(step, "#" + position)
                        .filter(failure -> failure.message().equals(words))
                        .isPresent());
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
}
