package io.github.cameltransform.internal.plan;

import io.github.cameltransform.internal.check.Checker;
import io.github.cameltransform.internal.recipe.StepDefinition;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.Contract;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Has DuckDB bind every step and check, and holds the last one to the declared table. No row is computed. */
public record Binder(RecipePlan plan, Sandbox sandbox, Problems problems) {

    /** The steps that bind, in order, and those that could not be tried. */
    public record Binding(
            List<Relation> steps,
            Optional<Contract> contract,
            List<String> unboundSteps,
            List<SqlType.Field> emptyColumns) {
        /** The sources, with the types that were found for their columns without a value, and then the steps. */
        public List<Relation> relations(List<Relation.Source> sources) {
            return Stream.<Relation>concat(EmptyColumnTypes.retyped(sources, emptyColumns).stream(), steps.stream())
                    .toList();
        }
    }

    public Binding bind(List<Relation.Source> sources) {
        if (sources.stream().allMatch(source -> source.undecided().isEmpty())) {
            return bind(sources, false);
        }
        Problems asRead = new Problems();
        Binding first = new Binder(plan, sandbox, asRead).bind(sources, false);
        if (asRead.isEmpty()) {
            return first;
        }
        EmptyColumnTypes.Attempt best = new EmptyColumnTypes(
                        plan.recipe().text(),
                        sources,
                        (retyped, own) -> new Binder(plan, sandbox, own).bind(retyped, true))
                .improve(new EmptyColumnTypes.Attempt(List.of(), first, asRead.all()));
        best.problems().forEach(problems::add);
        return new Binding(
                best.binding().steps(),
                best.binding().contract(),
                best.binding().unboundSteps(),
                best.types());
    }

    private Binding bind(List<Relation.Source> sources, boolean nullFits) {
        StepBinder.Result steps = new StepBinder(sandbox, problems).bind(sources, plan.steps());
        Optional<Contract> contract = contract(steps.relations(), nullFits);
        if (contract.isPresent()) {
            new Checker(plan.checks(), steps.relations(), contract.get(), sandbox).bind(problems);
        }
        return new Binding(
                List.copyOf(steps.relations()
                        .subList(sources.size(), steps.relations().size())),
                contract,
                steps.unbound(),
                List.of());
    }

    private Optional<Contract> contract(List<Relation> relations, boolean nullFits) {
        List<StepDefinition> written = plan.definition().steps();
        if (relations.isEmpty()
                || !(relations.get(relations.size() - 1) instanceof Relation.Step last)
                || !last.name().equals(written.get(written.size() - 1).id())) {
            return Optional.empty();
        }
        return plan.table()
                .flatMap(table -> Contract.of(
                        table,
                        last.select().snippet(),
                        StepBinder.columnsOf(last, relations, sandbox),
                        nullFits || zetaReadsNoValues(relations),
                        problems));
    }

    /** Then what it computes from such a column has no type, through no fault of the recipe's. */
    private boolean zetaReadsNoValues(List<Relation> relations) {
        Set<String> undecided = Names.keys(relations.stream()
                .filter(relation -> relation instanceof Relation.Source source
                        && !source.undecided().isEmpty())
                .map(Relation::name)
                .toList());
        return plan.steps().stream()
                .anyMatch(step -> step instanceof PlannedStep.Deferred deferred
                        && deferred.seesUndecided()
                        && undecided.contains(step.reads().get(0)));
    }
}
