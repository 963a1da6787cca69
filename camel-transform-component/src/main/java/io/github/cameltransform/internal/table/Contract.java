package io.github.cameltransform.internal.table;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The declared table, matched column by column with what the last step returns. */
public record Contract(DeclaredTable table, List<Bound> columns, Output.Role role) {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\(\\d+,\\d+\\)");

    /** A column of the last step, with its type as DuckDB spells it. */
    public record Returned(String name, String engineType) {

        /** From the rows of a DESCRIBE. */
        public static List<Returned> of(List<List<String>> described) {
            return described.stream()
                    .map(row -> new Returned(row.get(0), row.get(1)))
                    .toList();
        }

        public static List<SqlType.Field> fields(List<Returned> columns) {
            return columns.stream()
                    .map(column -> new SqlType.Field(column.name(), SqlType.parse(column.engineType())))
                    .toList();
        }

        /** An empty relation of these columns. */
        public static String standIn(List<Returned> columns) {
            return columns.stream()
                    .map(column -> "null::" + column.engineType() + " as " + identifier(column.name()))
                    .collect(joining(", ", "select ", " where false"));
        }
    }

    /** A declared column, with its position from 1 among the returned ones. */
    public record Bound(DeclaredColumn declared, int position, String engineType) {
        String name() {
            return declared.name();
        }

        ColumnType type() {
            return declared.type();
        }

        boolean isOnlyNull() {
            return engineType.equals(SqlType.NULL.sql());
        }

        String finishedType() {
            return switch (type()) {
                case INTEGER -> "BIGINT";
                case FLOAT -> "DOUBLE";
                case JSON -> "JSON";
                case STRING -> "VARCHAR";
                case BOOLEAN -> "BOOLEAN";
                case DATE -> "DATE";
                case TIMESTAMP -> SqlType.TIMESTAMPTZ.sql();
                case DECIMAL -> isOnlyNull() ? "DECIMAL(18,0)" : engineType;
            };
        }
    }

    /**
     * The contract; or nothing, when the step breaks it. Every breach is added.
     *
     * @param nullFits whether a column of the type NULL may stand for any declared one
     */
    public static Optional<Contract> of(
            DeclaredTable table, Snippet step, List<Returned> returned, boolean nullFits, Problems problems) {
        Map<String, List<Integer>> places = IntStream.range(0, returned.size())
                .boxed()
                .collect(Collectors.groupingBy(i -> Names.key(returned.get(i).name())));
        List<Bound> columns = new ArrayList<>();
        for (DeclaredColumn column : table.columns()) {
            problems.attempt(() -> bind(
                            column, places.getOrDefault(Names.key(column.name()), List.of()), step, returned, nullFits))
                    .ifPresent(columns::add);
        }
        return columns.size() == table.columns().size()
                ? Optional.of(new Contract(table, List.copyOf(columns), Output.Role.TABLE))
                : Optional.empty();
    }

    /** An empty relation of the finished table's columns and types. */
    public String standIn() {
        return Returned.standIn(columns.stream()
                .map(column -> new Returned(column.name(), column.finishedType()))
                .toList());
    }

    /** The contract that a finished table had, whose columns stand in the declared order. */
    public static Contract ofFinished(DeclaredTable table, List<String> engineTypes) {
        return new Contract(
                table,
                IntStream.range(0, engineTypes.size())
                        .mapToObj(i -> new Bound(table.columns().get(i), i + 1, engineTypes.get(i)))
                        .toList(),
                Output.Role.TABLE);
    }

    /** The name of the rejects' last column, which says the check that a row broke. */
    public String failedCheckColumn() {
        return Names.unused("failed_check", columns.stream().map(Bound::name).toList());
    }

    /** The contract of one of the outputs of the table that has this one. */
    public Contract of(Output.Role role) {
        return switch (role) {
            case TABLE -> this;
            case REJECTS -> ofRejects();
        };
    }

    private Contract ofRejects() {
        DeclaredColumn last =
                new DeclaredColumn(failedCheckColumn(), ColumnType.STRING, false, Optional.empty(), Optional.empty());
        // Its rows may be the very ones that break nullable.
        List<Bound> all = Stream.concat(
                        columns.stream()
                                .map(column -> new Bound(
                                        column.declared().asNullable(), column.position(), column.engineType())),
                        Stream.of(new Bound(last, columns.size() + 1, "VARCHAR")))
                .toList();
        return new Contract(
                new DeclaredTable(
                        table.name() + "_rejects",
                        Optional.empty(),
                        table.grain(),
                        all.stream().map(Bound::declared).toList(),
                        table.order()),
                all,
                Output.Role.REJECTS);
    }

    private static Bound bind(
            DeclaredColumn column, List<Integer> places, Snippet step, List<Returned> returned, boolean nullFits) {
        if (places.size() != 1) {
            String breach = places.isEmpty()
                    ? "does not return " + column.name()
                            + ", which the table declares. Select it, or alias a column with AS. It returns: "
                            + Names.list(returned.stream().map(Returned::name).toList()) + "."
                    : "returns " + column.name() + " twice. Drop or rename one.";
            throw step.error(ErrorCode.TRANSFORM_PLAN_INVALID, breach)
                    .withColumn(column.name())
                    .exception();
        }
        String engineType = returned.get(places.get(0)).engineType();

        if (!accepts(column.type(), engineType) && !(nullFits && engineType.equals(SqlType.NULL.sql()))) {
            String otherwise = Arrays.stream(ColumnType.values())
                    .filter(type -> accepts(type, engineType))
                    .findFirst()
                    .map(type -> ", or declare it " + type.id())
                    .orElse("");
            throw step.error(
                            ErrorCode.TRANSFORM_COLUMN_TYPE_MISMATCH,
                            "returns " + column.name() + " as " + engineType + ", but the table declares it "
                                    + column.type().id() + ". Write " + cast(column.type()) + otherwise + ".")
                    .withColumn(column.name())
                    .exception();
        }
        return new Bound(column, places.get(0) + 1, engineType);
    }

    public static boolean accepts(ColumnType declared, String engineType) {
        return switch (declared) {
            case STRING -> engineType.equals("VARCHAR");
            case INTEGER -> Set.of("TINYINT", "SMALLINT", "INTEGER", "BIGINT").contains(engineType);
            case DECIMAL -> DECIMAL.matcher(engineType).matches();
            case FLOAT -> Set.of("FLOAT", "DOUBLE").contains(engineType);
            case BOOLEAN -> engineType.equals("BOOLEAN");
            case DATE -> engineType.equals("DATE");
            case TIMESTAMP -> engineType.equals("TIMESTAMP WITH TIME ZONE");
            case JSON -> Set.of("JSON", "VARCHAR").contains(engineType);
        };
    }

    private static String cast(ColumnType declared) {
        return switch (declared) {
            case STRING -> "cast(… as varchar)";
            case INTEGER -> "cast(… as bigint)";
            case DECIMAL -> "cast(… as decimal(p,s)) if it is exact";
            case FLOAT -> "cast(… as double)";
            case BOOLEAN -> "cast(… as boolean)";
            case DATE -> "cast(… as date)";
            case TIMESTAMP -> "cast(… as timestamptz) if it is in UTC and … at time zone 'Europe/Oslo' if it is local";
            case JSON -> "cast(… as json)";
        };
    }
}
