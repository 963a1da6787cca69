package io.github.cameltransform.internal.plan;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.SyntaxTree;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.table.Contract;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The memory that a chain of steps takes whatever its rows. The steps stream into one another, and DuckDB gives each a
 * vector for every column that passes through it, so a chain that adds a column a step grows with the square of its length.
 */
public record ChainMemory(List<Relation.Step> steps, Map<String, Integer> columnWidths, long limitBytes) {

    private static final long VECTOR_ROWS = 2048;
    private static final int WIDEST_VALUE = 16;
    private static final int LONG_CHAIN = 20;
    private static final String CAUSE =
            "Each step holds up to 32 KiB for every column that passes through it, however few the rows.";

    /** Before binding, which is slow for such a chain: from the declared types, and the steps written in SQL that end the recipe. */
    public static ChainMemory of(List<PlannedStep> all, TablePlan table, long limitBytes) {
        List<Relation.Step> steps = new ArrayList<>();
        for (PlannedStep planned : all) {
            if (planned instanceof PlannedStep.Written written) {
                steps.add(written.step());
            } else {
                steps.clear();
            }
            if (Names.key(planned.name()).equals(Names.key(table.step()))) {
                break;
            }
        }
        return new ChainMemory(
                steps,
                table.declared().columns().stream()
                        .collect(toMap(column -> Names.key(column.name()), column -> leastWidth(column.type()))),
                limitBytes);
    }

    public static ChainMemory of(BoundTable bound, long limitBytes) {
        return new ChainMemory(
                bound.relations().stream()
                        .filter(Relation.Step.class::isInstance)
                        .map(Relation.Step.class::cast)
                        .toList(),
                bound.contract().columns().stream()
                        .collect(toMap(column -> Names.key(column.declared().name()), ChainMemory::leastWidth)),
                limitBytes);
    }

    /** Refuses only a chain that cannot fit. One whose need is not certain is left to DuckDB. */
    public void requireWithinLimit() {
        long least = mayBeTooLong() ? leastBytes() : 0;
        if (least > limitBytes) {
            throw lastStep()
                    .select()
                    .snippet()
                    .error(
                            ErrorCode.RUN_EXECUTION_FAILED,
                            "failed: OUT_OF_MEMORY_ERROR: the steps that lead to it need at least "
                                    + (least >> 20) + " MiB, past the ceiling of " + (limitBytes >> 20) + " MiB. "
                                    + CAUSE
                                    + " Add many columns in one step, or raise memoryLimit (--memory-limit).")
                    .withReason("OUT_OF_MEMORY_ERROR")
                    .exception();
        }
    }

    /** DuckDB's own want of memory, with the chain named where it may be the cause. */
    public TransformError explain(TransformError outOfMemory) {
        return mayBeTooLong()
                ? outOfMemory.withDetail(outOfMemory.detail() + " " + CAUSE + " Merging steps saves that.")
                : outOfMemory;
    }

    private boolean mayBeTooLong() {
        return steps.size() > LONG_CHAIN
                && VECTOR_ROWS * WIDEST_VALUE * steps.size() * columnWidths.size() > limitBytes;
    }

    private Relation.Step lastStep() {
        return steps.get(steps.size() - 1);
    }

    // From the last step back, and only the table's columns, as DuckDB drops a column that nothing reads.
    private long leastBytes() {
        Map<String, Relation.Step> byName = steps.stream().collect(toMap(step -> Names.key(step.name()), step -> step));
        Map<String, Integer> widths = new HashMap<>(columnWidths);
        long bytes = 0;
        Relation.Step step = lastStep();
        while (step != null && step.reads().size() == 1) {
            List<JsonNode> queries = SyntaxTree.descendants(step.select().tree()).stream()
                    .filter(SyntaxTree::isQuery)
                    .toList();
            if (!queries.stream().allMatch(ChainMemory::onlyAddsColumns)) {
                break;
            }
            long rowBytes =
                    widths.values().stream().mapToLong(Integer::longValue).sum();
            boolean computes = false;
            for (JsonNode item : queries.stream()
                    .flatMap(query -> query.path("select_list").valueStream().skip(1))
                    .toList()) {
                computes |= widths.remove(Names.key(item.path("alias").asText())) != null && !mayBeACopy(item);
            }
            bytes += computes ? rowBytes * VECTOR_ROWS : 0;
            step = byName.get(step.reads().get(0));
        }
        return bytes;
    }

    /** DuckDB drops a cast to the type that a column has already. */
    private static boolean mayBeACopy(JsonNode item) {
        String kind = SyntaxTree.expressionClass(item);
        return kind.equals("COLUMN_REF") || (kind.equals("CAST") && mayBeACopy(item.path("child")));
    }

    /** A bare star and then named values, with nothing that ends the stream of rows. */
    private static boolean onlyAddsColumns(JsonNode query) {
        JsonNode star = query.path("select_list").path(0);
        return SyntaxTree.type(query.path("from_table")).equals("BASE_TABLE")
                && Stream.of("modifiers", "where_clause", "group_expressions", "qualify", "sample")
                        .allMatch(clause -> query.path(clause).isEmpty())
                && !query.path("aggregate_handling").asText().equals("FORCE_AGGREGATES")
                && SyntaxTree.expressionClass(star).equals("STAR")
                && !star.path("columns").asBoolean()
                && Stream.of("exclude_list", "replace_list", "rename_list")
                        .allMatch(list -> star.path(list).isEmpty())
                && query.path("select_list")
                        .valueStream()
                        .skip(1)
                        .allMatch(item -> item.has("alias")
                                && SyntaxTree.descendants(item).stream()
                                        .map(SyntaxTree::expressionClass)
                                        .noneMatch(Set.of("STAR", "WINDOW", "SUBQUERY")::contains));
    }

    private static int leastWidth(Contract.Bound column) {
        return switch (column.engineType()) {
            case "BIGINT", "DOUBLE" -> 8;
            case "INTEGER" -> 4;
            default -> leastWidth(column.declared().type());
        };
    }

    private static int leastWidth(ColumnType declared) {
        return switch (declared) {
            case STRING, JSON -> WIDEST_VALUE;
            case TIMESTAMP -> 8;
            case FLOAT, DATE -> 4;
            case DECIMAL -> 2;
            case INTEGER, BOOLEAN -> 1;
        };
    }
}
