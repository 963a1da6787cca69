package io.github.cameltransform.internal.run;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.check.Checker;
import io.github.cameltransform.internal.recipe.RecipeDefinition;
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
import java.util.stream.Collectors;

/** Has DuckDB bind every step and check, and holds the last one to the declared table. No row is computed. */
final class Binder {
    private final Plan plan;
    private final Sandbox sandbox;
    private final Problems problems;

    /** The sources and the steps that bind, in order, and the steps that could not be tried. */
    record Binding(List<Relation> relations, Optional<Contract> contract, List<String> unboundSteps) {}

    private record Failure(Relation.Step step, TransformError error) {}

    Binder(Plan plan, Sandbox sandbox, Problems problems) {
        this.plan = plan;
        this.sandbox = sandbox;
        this.problems = problems;
    }

    /** Steps that read a missing source or a faulty step are left out. */
    Binding bind(List<Relation.Source> sources) {
        List<Relation.Step> candidates = new ArrayList<>(plan.steps());
        List<Relation> relations = reachable(sources, candidates);
        for (Optional<Failure> failure = firstFailure(relations);
                failure.isPresent();
                failure = firstFailure(relations)) {
            problems.add(failure.get().error());
            candidates.remove(failure.get().step());
            relations = reachable(sources, candidates);
        }
        List<String> unbound =
                new ArrayList<>(candidates.stream().map(Relation::name).toList());
        unbound.removeAll(relations.stream().map(Relation::name).collect(Collectors.toSet()));
        Optional<Contract> contract = contract(relations);
        if (contract.isPresent()) {
            new Checker(plan.checks(), relations, contract.get(), sandbox).bind(problems);
        }
        return new Binding(relations, contract, unbound);
    }

    /** The columns of a step, from a DESCRIBE of its own text: through a subquery, a repeated name would be renamed. */
    static List<Contract.Returned> columnsOf(Relation.Step step, List<Relation> relations, Sandbox sandbox) {
        return new Query()
                        .with(relations.subList(0, relations.indexOf(step)))
                        .add("select column_name, column_type from (describe ")
                        .add(step.select())
                        .add(")")
                        .runIn(sandbox)
                        .stream()
                        .map(row -> new Contract.Returned(row.get(0), row.get(1)))
                        .toList();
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
            return Optional.of(new Failure(
                    last,
                    query.locate(e).orElseGet(() -> last.select().snippet().failed(e))));
        }
    }

    private Optional<Contract> contract(List<Relation> relations) {
        List<RecipeDefinition.Step> written = plan.definition().steps();
        if (relations.isEmpty()
                || !(relations.get(relations.size() - 1) instanceof Relation.Step last)
                || !last.name().equals(written.get(written.size() - 1).id())) {
            return Optional.empty();
        }
        return plan.table()
                .flatMap(table ->
                        Contract.of(table, last.select().snippet(), columnsOf(last, relations, sandbox), problems));
    }
}
