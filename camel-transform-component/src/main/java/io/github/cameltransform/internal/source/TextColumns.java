package io.github.cameltransform.internal.source;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.recipe.CsvOptions;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.support.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a source that is read as text, with the evidence for their types under typed binding. In the SQL that
 * reads the text they are c0, c1 and so on; this gives them their names and types.
 */
final class TextColumns implements RowSink {
    private final SourceDefinition source;
    private final CsvOptions.Spelling spelling;
    private final SourceErrors errors;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();
    private final List<TypeEvidence> evidence = new ArrayList<>();

    TextColumns(SourceDefinition source, InputFormat format, SourceErrors errors) {
        this.source = source;
        this.spelling = format == InputFormat.CSV ? source.csv().spelling() : CsvOptions.Spelling.PLAIN;
        this.errors = errors;
    }

    /** The options with which DuckDB guesses nothing. Its buffer must hold a whole line. */
    static String readCsvOptions(int width, long longestLineBytes) {
        return IntStream.range(0, width)
                        .mapToObj(i -> "c" + i + ": 'VARCHAR'")
                        .collect(joining(", ", "columns = {", "}"))
                + ", auto_detect = false, quote = '\"', escape = '\"', compression = 'none', hive_partitioning = false"
                + ", max_line_size = " + longestLineBytes + ", buffer_size = " + 2 * longestLineBytes;
    }

    @Override
    public int column(String name) {
        return places.computeIfAbsent(Names.key(name), key -> {
            if (names.size() == Line.MAX_CELLS) {
                throw errors.invalid("has more than " + Line.MAX_CELLS
                        + " columns. If its keys are data, make them the values of one column.");
            }
            names.add(name);
            if (source.isTyped()) {
                evidence.add(new TypeEvidence(spelling));
            }
            return names.size() - 1;
        });
    }

    @Override
    public void add(List<@Nullable Cell> row) {
        for (int i = 0; i < Math.min(row.size(), evidence.size()); i++) {
            Cell cell = row.get(i);
            if (cell != null) {
                evidence.get(i).accept(cell);
            }
        }
    }

    List<String> names() {
        return List.copyOf(names);
    }

    /** The select list that names and types the columns of the text, which is in the given file. */
    String selectList(String textSql, Path readableFile, Workspace workspace) {
        List<String> values = new ArrayList<>(
                IntStream.range(0, names.size()).mapToObj(i -> "c" + i).toList());
        if (source.isTyped()) {
            Map<Integer, String> stated = spelling.dateFormat()
                    .map(format -> statedDates(format, textSql, readableFile, workspace))
                    .orElse(Map.of());
            for (int i = 0; i < values.size(); i++) {
                values.set(i, stated.getOrDefault(i, evidence.get(i).cast(values.get(i))));
            }
        }
        return IntStream.range(0, names.size())
                .mapToObj(i -> values.get(i) + " as " + identifier(names.get(i)))
                .collect(joining(", "));
    }

    List<String> warnings() {
        return IntStream.range(0, evidence.size())
                .filter(i -> evidence.get(i).isAmbiguous())
                .mapToObj(
                        i -> "column " + names.get(i)
                                + " stays text, because no row says whether its day or its month comes first. State csv.date_format")
                .toList();
    }

    // The format is DuckDB's, so DuckDB says which columns it fits. Its %Y would also take 24 for a year.
    private Map<Integer, String> statedDates(String format, String textSql, Path readableFile, Workspace workspace) {
        evidence.forEach(TypeEvidence::ruleOutGuessedDates);
        IntFunction<String> parsed = i -> "try_strptime(trim(c" + i + ", ' '), " + literal(format) + ")";
        String fits = IntStream.range(0, names.size())
                .mapToObj(i -> "bool_and(c" + i + " is null or coalesce(" + parsed.apply(i)
                        + " between '1000-01-01' and '9999-12-31 23:59:59.999999', false))")
                .collect(joining(", "));
        try (Sandbox sandbox = workspace.openSandbox(Set.of(readableFile))) {
            List<String> verdicts =
                    sandbox.query("select " + fits + " from (" + textSql + ")").get(0);
            String cast = Pattern.compile("%-?[HIMSfgnpzZTXc]")
                            .matcher(format.replace("%%", ""))
                            .find()
                    ? ""
                    : "::date";
            return IntStream.range(0, names.size())
                    .filter(i -> evidence.get(i).isUntyped() && Boolean.parseBoolean(verdicts.get(i)))
                    .boxed()
                    .collect(Collectors.toMap(i -> i, i -> parsed.apply(i) + cast));
        } catch (DuckDbException e) {
            throw e.isExhaustion()
                    ? e
                    : errors.invalid(
                            "has a csv.date_format that DuckDB refuses: " + e.words() + ". Write it as for strptime.");
        }
    }
}
