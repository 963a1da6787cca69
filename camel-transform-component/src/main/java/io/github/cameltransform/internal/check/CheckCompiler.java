package io.github.cameltransform.internal.check;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.recipe.CheckDefinition;
import io.github.cameltransform.internal.sql.Expression;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlParser;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.support.Quote;
import io.github.cameltransform.internal.table.DeclaredColumn;
import io.github.cameltransform.internal.table.DeclaredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the text of checks into predicates. */
public final class CheckCompiler {
    private static final String NAME = "(?:\"[^\"]*+\")++|[^,()\"]++";
    private static final Pattern OVER_COLUMNS =
            Pattern.compile("(?i)(unique|no_nulls)\\s*\\(((?:\"[^\"]*+\"|[^()\"]++)*+)\\)");
    private static final Pattern ACCEPTED_VALUES =
            Pattern.compile("(?is)accepted_values\\s*\\(\\s*+(" + NAME + ")\\s*,(.*)\\)");
    private static final Pattern COLUMN = Pattern.compile("\\G\\s*+(" + NAME + ")\\s*(,|$)");
    private static final String ROW_COUNT = "row_count";

    private final SqlParser parser;
    private final Function<Select, Vetter.Verdict> vetter;
    private final DeclaredTable table;
    private final Problems problems;

    /** The vetter knows which relations a check may read. */
    public CheckCompiler(
            SqlParser parser, Function<Select, Vetter.Verdict> vetter, DeclaredTable table, Problems problems) {
        this.parser = parser;
        this.vetter = vetter;
        this.table = table;
        this.problems = problems;
    }

    /** The sound checks; the problems of the others are added. */
    public List<Check> compile(List<CheckDefinition> definitions) {
        return definitions.stream()
                .flatMap(definition -> problems.attempt(() -> compile(definition)).stream())
                .toList();
    }

    private Check compile(CheckDefinition check) {
        Matcher overColumns = OVER_COLUMNS.matcher(check.assertion());
        if (overColumns.matches()) {
            List<String> columns = columns(overColumns.group(2), check);
            Stream<String> quoted = columns.stream().map(Quote::identifier);
            String predicate = overColumns.group(1).equalsIgnoreCase("unique")
                    ? quoted.collect(joining(", ", "count(*) over (partition by ", ") = 1"))
                    : quoted.map(column -> column + " is not null").collect(joining(" and "));
            return new Check(
                    check,
                    predicate,
                    false,
                    List.of(),
                    Optional.of(columns.get(0)).filter(first -> columns.size() == 1));
        }
        Matcher accepted = ACCEPTED_VALUES.matcher(check.assertion());
        if (accepted.matches()) {
            String column = columns(accepted.group(1), check).get(0);
            Expression values = parse(accepted.group(2), check);
            return new Check(
                    check,
                    "list_contains(" + values.sql() + listCast(column) + ", " + identifier(column) + ")",
                    false,
                    vet(values),
                    Optional.of(column));
        }
        Expression predicate = parse(check.assertion(), check);
        boolean onRowCount =
                predicate.mentions(ROW_COUNT) && !Names.keys(declared()).contains(ROW_COUNT);
        if (onRowCount && check.onFailure() == CheckDefinition.OnFailure.REJECT) {
            throw invalid(check, "is about the whole table, so it has no row to reject. Use on_failure: fail or warn.")
                    .exception();
        }
        return new Check(check, predicate.sql(), onRowCount, vet(predicate), Optional.empty());
    }

    // Dates are written as text, and codes as numbers. A number is never cast, which could round it into the list.
    private String listCast(String column) {
        return switch (table.columns().get(declared().indexOf(column)).type()) {
            case STRING -> "::varchar[]";
            case DATE -> "::date[]";
            case TIMESTAMP -> "::timestamptz[]";
            case INTEGER, DECIMAL, FLOAT, BOOLEAN, JSON -> "";
        };
    }

    private Expression parse(String text, CheckDefinition check) {
        return Expression.parse(new Snippet("check " + check.assertion(), Optional.empty(), text), parser);
    }

    private List<String> vet(Expression expression) {
        return vetter.apply(expression.select()).readsOrThrow(problems);
    }

    /** Names in a list, bare or in double quotes, as the table declares them. */
    private List<String> columns(String list, CheckDefinition check) {
        List<String> columns = new ArrayList<>();
        for (Matcher item = COLUMN.matcher(list); item.find(); ) {
            String given = item.group(1).strip();
            String name = given.startsWith("\"")
                    ? given.substring(1, given.length() - 1).replace("\"\"", "\"")
                    : given;
            columns.add(declared().stream()
                    .filter(column -> Names.key(column).equals(Names.key(name)))
                    .findFirst()
                    .orElseThrow(() -> invalid(
                                    check,
                                    "names " + name + ", which the table does not declare. It declares: "
                                            + Names.list(declared()) + ".")
                            .withColumn(name)
                            .exception()));
            if (item.group(2).isEmpty()) {
                return columns;
            }
        }
        throw invalid(check, "needs the names of columns, with commas between them.")
                .exception();
    }

    private List<String> declared() {
        return table.columns().stream().map(DeclaredColumn::name).toList();
    }

    private static TransformError invalid(CheckDefinition check, String predicate) {
        return ErrorCode.TRANSFORM_PLAN_INVALID.error("check " + check.assertion() + " " + predicate);
    }
}
