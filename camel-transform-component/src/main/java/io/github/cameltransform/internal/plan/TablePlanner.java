package io.github.cameltransform.internal.plan;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.check.CheckCompiler;
import io.github.cameltransform.internal.recipe.RecipeDefinition;
import io.github.cameltransform.internal.recipe.StepDefinition;
import io.github.cameltransform.internal.recipe.TableOptions;
import io.github.cameltransform.internal.sql.Expression;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlParser;
import io.github.cameltransform.internal.sql.VettingPolicy;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.DeclaredTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plans a recipe's tables: holds their options to one another, and vets their checks and modes. */
record TablePlanner(
        RecipeDefinition recipe,
        SqlParser parser,
        Planner.NameChecks nameChecks,
        VettingPolicy policy,
        Problems problems) {
    private static final Set<ColumnType> PARTITION_TYPES =
            Set.of(ColumnType.STRING, ColumnType.INTEGER, ColumnType.BOOLEAN, ColumnType.DATE);

    /** Those that are sound enough to bind. Every problem is added. */
    List<TablePlan> plan() {
        List<String> columns = recipe.tables().stream()
                .flatMap(table -> table.columnNames().stream())
                .toList();
        List<TablePlan> tables = recipe.tables().stream()
                .flatMap(table ->
                        DeclaredTable.of(table, recipe.units(), problems)
                                .map(declared -> plan(table, declared))
                                .stream())
                .toList();
        DeclaredTable.requireDeclared(
                "units",
                recipe.units().stream().map(RecipeDefinition.Unit::column).toList(),
                columns,
                problems);
        return tables;
    }

    private TablePlan plan(RecipeDefinition.TableDefinition table, DeclaredTable declared) {
        List<String> steps = recipe.steps().stream().map(StepDefinition::id).toList();
        String step = table.from().orElse(steps.isEmpty() ? "" : steps.get(steps.size() - 1));
        require(
                table.from().isEmpty() || Names.keys(steps).contains(Names.key(step)),
                declared,
                "is from " + step + ", which is no step. The steps are: " + Names.list(steps) + ".");
        requireOptionsFit(declared);
        Optional<TablePlan.Deletion> deletion = declared.options()
                .deleteWhen()
                .flatMap(condition -> problems.attempt(() -> deletion(declared, step, condition)));
        Optional<ModeSteps> mode = declared.options().remembers() && problems.isEmpty()
                ? problems.attempt(() -> ModeSteps.of(
                        declared,
                        (name, sql) -> vetted(
                                name,
                                Snippet.of(
                                                "mode "
                                                        + declared.options()
                                                                .mode()
                                                                .id() + " of table " + declared.name(),
                                                "")
                                        .compiledTo(sql),
                                policy.withRelations(ModeSteps.RELATIONS))))
                : Optional.empty();
        return new TablePlan(declared, step, checks(table, declared), deletion, mode);
    }

    private List<Check> checks(RecipeDefinition.TableDefinition table, DeclaredTable declared) {
        VettingPolicy withTables = policy.withRelations(Stream.concat(
                        policy.relations().stream(),
                        recipe.tables().stream().map(RecipeDefinition.TableDefinition::name))
                .toList());
        CheckCompiler compiler =
                CheckCompiler.ofRecipe(parser, select -> nameChecks.vet(select, withTables), declared, problems);
        DeclaredTable.requireDeclared(
                "a check's column",
                table.checks().stream()
                        .flatMap(check -> check.column().stream())
                        .toList(),
                table.columnNames(),
                problems);
        return table.checks().stream()
                .flatMap(check -> problems.attempt(() -> compiler.compile(check)).stream())
                .toList();
    }

    private TablePlan.Deletion deletion(DeclaredTable table, String step, String condition) {
        Snippet snippet = Snippet.of("delete_when of table " + table.name(), condition);
        String rows = "select * from " + identifier(step) + " where "
                + Expression.parse(snippet, parser).sql();
        return new TablePlan.Deletion(
                vetted(
                        Names.unused(table.name() + ".kept", policy.relations()),
                        snippet.compiledTo(rows + " is not true"),
                        policy),
                vetted(
                        Names.unused(table.name() + ".deleted", policy.relations()),
                        snippet.compiledTo(rows + " is true"),
                        policy));
    }

    private Relation.Step vetted(String name, Snippet snippet, VettingPolicy allowed) {
        Select select = parser.parse(snippet);
        return new Relation.Step(
                name, select, nameChecks.vet(select, allowed).readsOrThrow(problems), Optional.empty());
    }

    private void requireOptionsFit(DeclaredTable table) {
        TableOptions options = table.options();
        TableOptions.Mode mode = options.mode();
        boolean history = mode == TableOptions.Mode.HISTORY;
        boolean upsert = mode == TableOptions.Mode.UPSERT;
        Names.repeated(options.partitionBy())
                .forEach(name -> require(false, table, "has " + name + " twice in partition_by. Keep one."));
        for (String name : table.partitionColumns()) {
            ColumnType type = table.column(name).orElseThrow().type();
            require(
                    PARTITION_TYPES.contains(type),
                    table,
                    "is partitioned by " + name + ", which is declared " + type.id()
                            + ". Partition it by a string, integer, boolean or date column.");
        }
        require(
                mode != TableOptions.Mode.REPLACE_PARTITIONS || table.isPartitioned(),
                table,
                "has mode replace_partitions, but no partitions. List their columns under partition_by.");
        require(
                !table.grain().isEmpty()
                        || !(upsert || history || (options.changes() && mode != TableOptions.Mode.APPEND)),
                table,
                "needs a key for " + (upsert || history ? "mode " + mode.id() : "changes")
                        + ". List its columns under grain.");
        require(
                upsert || (options.newestBy().isEmpty() && options.deleteWhen().isEmpty()),
                table,
                "has newest_by or delete_when, which only an upsert reads. State mode: upsert, or remove them.");
        require(
                !history || recipe.pinnedClock(),
                table,
                "has mode history, which dates its rows by as_of. State clock: pinned.");
        require(
                !history || !options.changes(),
                table,
                "has mode history, whose rows are its changes already. Remove changes.");
        for (String added : history
                ? DeclaredTable.VALIDITY
                : options.changes() ? List.of(DeclaredTable.OPERATION) : List.<String>of()) {
            require(
                    table.column(added).isEmpty(),
                    table,
                    "declares " + added + ", which " + (history ? "mode history adds" : "its changes add")
                            + ". Rename the column.");
        }
    }

    private void require(boolean holds, DeclaredTable table, String otherwise) {
        if (!holds) {
            problems.add(ErrorCode.TRANSFORM_PLAN_INVALID.error("table " + table.name() + " " + otherwise));
        }
    }
}
