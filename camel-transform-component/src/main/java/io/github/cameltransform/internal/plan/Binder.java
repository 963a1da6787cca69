package io.github.cameltransform.internal.plan;

import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.check.Checker;
import io.github.cameltransform.internal.check.RowOrigin;
import io.github.cameltransform.internal.lineage.ColumnGraph;
import io.github.cameltransform.internal.lineage.TracedRelation;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.Contract;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Has DuckDB bind every step and check, and holds each table's step to its declared columns. No row is computed. */
public record Binder(RecipePlan plan, Sandbox sandbox, Problems problems) {
    /** The steps that bind, in order, the tables whose steps do, and the steps that could not be tried. */
    public record Binding(
            List<Relation> steps, List<Match> tables, List<String> unboundSteps, List<SqlType.Field> emptyColumns) {
        /** The sources, with the types that were found for their columns without a value, and then the steps. */
        public List<Relation> relations(List<Relation.Source> sources) {
            return Stream.<Relation>concat(EmptyColumnTypes.retyped(sources, emptyColumns).stream(), steps.stream())
                    .toList();
        }
    }

    /** A table whose step fits it. The origin is as in {@link BoundTable}. */
    public record Match(TablePlan plan, Contract contract, Optional<RowOrigin> origin) {}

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
                best.binding().steps(), best.binding().tables(), best.binding().unboundSteps(), best.types());
    }

    private Binding bind(List<Relation.Source> sources, boolean nullFits) {
        List<PlannedStep> planned = new ArrayList<>(plan.steps());
        plan.tables().stream()
                .flatMap(table -> table.deletion().stream())
                .flatMap(deletion -> Stream.of(deletion.kept(), deletion.deleted()))
                .forEach(step -> planned.add(new PlannedStep.Written(step)));
        StepBinder.Result steps = new StepBinder(sandbox, problems).bind(sources, planned);
        List<Match> tables = plan.tables().stream()
                .flatMap(table -> bind(table, steps.relations(), nullFits).stream())
                .toList();
        Map<String, String> standIns = new LinkedHashMap<>();
        tables.forEach(table ->
                standIns.put(table.contract().table().name(), table.contract().standIn()));
        for (Match table : tables) {
            new Checker(
                            table.plan().checks(),
                            BoundPlan.withOtherTables(
                                    steps.relations(), table.contract().table().name(), standIns),
                            table.contract(),
                            sandbox)
                    .bind(problems);
        }
        List<String> written = plan.steps().stream().map(PlannedStep::name).toList();
        return new Binding(
                List.copyOf(steps.relations()
                        .subList(sources.size(), steps.relations().size())),
                tables,
                steps.unbound().stream().filter(written::contains).toList(),
                List.of());
    }

    private Optional<Match> bind(TablePlan table, List<Relation> relations, boolean nullFits) {
        for (Relation relation : relations) {
            if (relation instanceof Relation.Step step && Names.key(step.name()).equals(Names.key(table.step()))) {
                List<Contract.Returned> returned = StepBinder.columnsOf(step, relations, sandbox);
                return Contract.of(
                                table.declared(),
                                step.select().snippet(),
                                returned,
                                nullFits || zetaReadsNoValues(relations),
                                problems)
                        .map(contract -> new Match(
                                table,
                                contract,
                                origin(table, contract, returned, relations.subList(0, relations.indexOf(step) + 1))));
            }
        }
        return Optional.empty();
    }

    private Optional<RowOrigin> origin(
            TablePlan table, Contract contract, List<Contract.Returned> returned, List<Relation> upToStep) {
        if (table.checks().stream().noneMatch(Check::rejects)
                || plan.sources().stream()
                        .allMatch(source -> source.lineColumn().isEmpty())) {
            return Optional.empty();
        }
        List<TracedRelation> traced =
                List.copyOf(StepTracer.trace(upToStep, sandbox).values());
        return RowOrigin.of(contract, returned, ColumnGraph.rootsOfLast(traced), plan.sources());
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
