package io.github.cameltransform.internal.plan;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.Contract;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Has DuckDB bind a chain of steps to its sources, and finds each step that does not bind. */
public record StepBinder(Sandbox sandbox, Problems problems) {

    /** The sources and the steps that bind, in order, and the steps that could not be tried. */
    record Result(List<Relation> relations, List<String> unbound) {}

    private record Failure(Relation.Step step, TransformError error) {}

    /** Steps that read a missing source or a faulty step are left out. */
    Result bind(List<Relation.Source> sources, List<PlannedStep> planned) {
        StepCompiler.Result compiled = new StepCompiler(sandbox, problems).compile(sources, planned);
        List<Relation.Step> candidates = new ArrayList<>(compiled.steps());
        List<Relation> relations = reachable(sources, candidates);
        for (Optional<Failure> failure = firstFailure(relations);
                failure.isPresent();
                failure = firstFailure(relations)) {
            problems.add(failure.get().error());
            candidates.remove(failure.get().step());
            relations = reachable(sources, candidates);
        }
        Set<String> unbound = new HashSet<>(compiled.waiting());
        candidates.forEach(step -> unbound.add(step.name()));
        relations.forEach(bound -> unbound.remove(bound.name()));
        return new Result(
                relations,
                planned.stream()
                        .map(PlannedStep::name)
                        .filter(unbound::contains)
                        .toList());
    }

    /** The columns of a step, from a DESCRIBE of its own text: through a subquery, a repeated name would be renamed. */
    public static List<Contract.Returned> columnsOf(Relation.Step step, List<Relation> relations, Sandbox sandbox) {
        Query query =
                new Query().with(relations.subList(0, relations.indexOf(step))).describe(step);
        try {
            return Contract.Returned.of(query.runIn(sandbox));
        } catch (DuckDbException e) {
            throw query.failed(e, step.select().snippet()).exception();
        }
    }

    private static List<Relation> reachable(List<Relation.Source> sources, List<Relation.Step> steps) {
        List<Relation> relations = new ArrayList<>(sources);
        Set<String> available =
                new HashSet<>(Names.keys(sources.stream().map(Relation::name).toList()));
        for (Relation.Step step : steps) {
            if (available.containsAll(step.reads())) {
                relations.add(step);
                available.add(Names.key(step.name()));
            }
        }
        return relations;
    }

    // One statement binds a sound chain. Only a faulty one is bisected: binding step by step would be quadratic.
    private Optional<Failure> firstFailure(List<Relation> relations) {
        Optional<Failure> failure = failureOfLast(relations);
        int sound = 0;
        int faulty = relations.size();
        while (failure.isPresent() && faulty - sound > 1) {
            int middle = (sound + faulty) / 2;
            Optional<Failure> earlier = failureOfLast(relations.subList(0, middle));
            if (earlier.isPresent()) {
                faulty = middle;
                failure = earlier;
            } else {
                sound = middle;
            }
        }
        return failure;
    }

    /** Binds all of the relations, and blames a failure on the last. */
    private Optional<Failure> failureOfLast(List<Relation> relations) {
        if (relations.isEmpty() || !(relations.get(relations.size() - 1) instanceof Relation.Step last)) {
            return Optional.empty();
        }
        String everyStep = relations.stream()
                .filter(Relation.Step.class::isInstance)
                .map(step -> "select 1 from " + identifier(step.name()))
                .collect(joining(" union all "));
        Query query = new Query().add("describe ").with(relations).add(everyStep);
        try {
            query.runIn(sandbox);
            return Optional.empty();
        } catch (DuckDbException e) {
            return Optional.of(new Failure(last, query.failed(e, last.select().snippet())));
        }
    }
}
