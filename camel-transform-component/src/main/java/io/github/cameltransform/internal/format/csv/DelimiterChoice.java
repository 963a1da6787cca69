package io.github.cameltransform.internal.format.csv;

import io.github.cameltransform.internal.format.spi.SourceErrors;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Chooses among the readings of a CSV file. It prefers a refusal to a guess.
 *
 * @param preferred the delimiter of a .tsv file, or of a collection's first page
 */
record DelimiterChoice(List<String> columns, CsvOptions options, Optional<String> preferred, SourceErrors errors) {
    CsvCandidate among(List<CsvCandidate> all) {
        List<CsvCandidate> readings = narrowed(all, reading -> reading.hasColumns(columns));
        if (options.layout().names().size() > 1) {
            // Stated names say how wide the table is, which its header need not.
            long most = readings.stream()
                    .mapToLong(CsvCandidate::fittingLines)
                    .max()
                    .orElseThrow();
            readings = narrowed(readings, reading -> reading.fittingLines() == most);
            if (readings.size() == 1) {
                return readings.get(0);
            }
        }
        List<CsvCandidate> tables = readings.stream()
                .filter(reading -> reading.isTable() && !(isUnlikely(reading) && reading.needsBareTitles()))
                .sorted(Comparator.comparingDouble((CsvCandidate reading) -> -reading.agreement())
                        .thenComparingLong(CsvCandidate::headerLine)
                        .thenComparing(this::isUnlikely)
                        .thenComparingInt(reading -> -reading.width()))
                .toList();
        if (tables.isEmpty()) {
            CsvCandidate first =
                    narrowed(readings, reading -> !isUnlikely(reading)).get(0);
            return first.isTableOfCutRows() ? first : first.withoutTitles(options.layout(), errors);
        }
        CsvCandidate best = tables.get(0);
        // A ragged file must not pass as a clean one under another delimiter, with its header taken for a title.
        return tables.stream()
                .filter(other -> other.headerLine() < best.headerLine() && other.hasRowAt(best.headerLine()))
                .findFirst()
                .orElseGet(() -> amongEquals(tables.stream()
                        .filter(other -> other.equals(best)
                                || (other.agreement() == 1
                                        && other.headerLine() == best.headerLine()
                                        && isUnlikely(other) == isUnlikely(best)))
                        .toList()));
    }

    /** Readings that all fit every row, the widest first. */
    private CsvCandidate amongEquals(List<CsvCandidate> readings) {
        CsvCandidate widest = readings.get(0);
        if (readings.size() == 1) {
            return widest;
        }
        CsvCandidate next = readings.get(1);
        if (widest.delimiter().equals(",") && next.hasCommasOnlyAsPunctuation()) {
            return next;
        }
        if (next.width() == widest.width()) {
            throw errors.invalidAt(
                    widest.headerLine(),
                    "the cells could be separated by '" + widest.delimiter() + "' or by '" + next.delimiter()
                            + "'. State csv.delimiter.");
        }
        return widest;
    }

    private boolean isUnlikely(CsvCandidate reading) {
        return preferred
                .map(delimiter -> !delimiter.equals(reading.delimiter()))
                .orElse(reading.delimiter()
                        .equals(String.valueOf(options.spelling().decimalSeparator())));
    }

    /** Those that pass the test, unless none does. */
    private static List<CsvCandidate> narrowed(List<CsvCandidate> readings, Predicate<CsvCandidate> test) {
        List<CsvCandidate> passing = readings.stream().filter(test).toList();
        return passing.isEmpty() ? readings : passing;
    }
}
