package io.github.cameltransform.internal.draft;

import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.source.infer.ColumnSurvey;
import io.github.cameltransform.internal.source.infer.StatedType;
import io.github.cameltransform.internal.source.locate.FileSurvey;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Yaml;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Chooses the cast of each column that is read as text. Where the file leaves two readings open, it stays text and a note says so. */
final class TextCasts {
    private static final int LONGEST_EXAMPLE = 40;

    /** YAML reads no key of more than 1,024 characters. */
    private static final int LONGEST_KEY = 1000;

    /** The SQL of a column, before DuckDB has said its type. */
    record Cast(ColumnSurvey column, String sql, List<String> notes) {}

    private final String source;
    private final FileSurvey file;
    private final Set<Character> decimalMarks;
    private final Set<String> markersInUse = new TreeSet<>();
    private final Set<String> markersOfFile = new TreeSet<>();

    TextCasts(String source, FileSurvey file, boolean readerTakesMarkers) {
        this.source = source;
        this.file = file;
        this.decimalMarks = file.columns().stream()
                .filter(ColumnSurvey::isMarked)
                .map(TextCasts::decimalMarksOf)
                .filter(marks -> marks.size() == 1)
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
        Set<String> doubtful = new HashSet<>();
        for (ColumnSurvey column : file.columns()) {
            boolean isTyped = typed(column, "value").isPresent();
            (isTyped ? markersInUse : doubtful).addAll(column.markers().keySet());
            // The reader's markers must fit a cell exactly.
            doubtful.addAll(column.isPadded() ? column.markers().keySet() : Set.of());
        }
        if (readerTakesMarkers) {
            markersInUse.stream().filter(marker -> !doubtful.contains(marker)).forEach(markersOfFile::add);
        }
    }

    /** Those that mean NULL wherever they stand, so that the reader can have them. */
    Set<String> markersOfFile() {
        return markersOfFile;
    }

    Cast of(ColumnSurvey column) {
        String reference = DraftColumn.reference(source, column.name());
        String text = column.isPadded() ? "trim(" + reference + ", ' ')" : reference;
        for (String marker : column.markers().keySet()) {
            text = markersOfFile.contains(marker) ? text : "nullif(" + text + ", " + literal(marker) + ")";
        }
        Optional<String> typed = typed(column, text);
        return typed.isPresent()
                ? new Cast(column, typed.get(), notesOnCast(column, text))
                : new Cast(column, reference, notesOnText(column, text));
    }

    /** The spelling in which {@code types} read the most columns. */
    Spelling commonSpelling() {
        return file.columns().stream()
                .flatMap(column -> column.numberSpellings().stream())
                .distinct()
                .collect(Collectors.toMap(
                        spelling -> spelling,
                        this::columnsReadIn,
                        Long::max,
                        () -> new LinkedHashMap<>(Map.of(Spelling.PLAIN, columnsReadIn(Spelling.PLAIN)))))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .orElseThrow()
                .getKey();
    }

    private long columnsReadIn(Spelling spelling) {
        return file.columns().stream()
                .filter(column -> statedType(column, spelling).isPresent())
                .count();
    }

    /** What reads the column as its cast does. Nothing where only SQL can, or where a note offers other SQL for the text. */
    Optional<StatedType> statedType(ColumnSurvey column, Spelling ofSource) {
        if (typed(column, "value").isEmpty()
                || !markersOfFile.containsAll(column.markers().keySet())
                || Yaml.scalar(column.name()).length() > LONGEST_KEY) {
            return Optional.empty();
        }
        if (column.numberSpellings().isEmpty()) {
            return column.statedType();
        }
        boolean isDoubtful = !column.possibleDates("value").isEmpty()
                || column.bareExponent().isPresent()
                || asGrouped(column, "value").isPresent();
        return spellingOf(column).filter(own -> !isDoubtful).flatMap(own -> column.statedType(own, ofSource));
    }

    /** SQL for the other reading of 1.234 beside 950. */
    private static Optional<String> asGrouped(ColumnSurvey column, String text) {
        List<Spelling> spellings = column.numberSpellings();
        return spellings.stream()
                .filter(spelling -> column.hasUnmarked()
                        && spellings.contains(Spelling.PLAIN)
                        && spelling.decimalSeparator() != spellings.get(0).decimalSeparator())
                .findFirst()
                .flatMap(spelling -> column.asNumber(spelling, text));
    }

    private static boolean isCode(ColumnSurvey column) {
        return !column.numberSpellings().isEmpty() && column.changesAsNumber() && CodeNames.matches(column.name());
    }

    private Optional<String> typed(ColumnSurvey column, String text) {
        if (isCode(column)) {
            return Optional.empty();
        }
        return column.numberSpellings().isEmpty()
                ? column.asTyped(text)
                : spellingOf(column).flatMap(spelling -> column.asNumber(spelling, text));
    }

    // 1.234 and 1,234 are each a fraction in one country and a whole number in another.
    private Optional<Spelling> spellingOf(ColumnSurvey column) {
        Spelling first = column.numberSpellings().get(0);
        // No price in dollars or pounds has three decimals after a comma.
        if (column.unit().matches("[$£]") && first.decimalSeparator() == ',') {
            return column.numberSpellings().stream()
                    .filter(spelling -> spelling.decimalSeparator() == '.')
                    .findFirst()
                    .or(() -> Optional.of(first));
        }
        boolean pointIsUsual = !decimalMarks.contains(',')
                && (decimalMarks.contains('.')
                        || !file.dialect().path("delimiter").asText().equals(";"));
        return Optional.of(first)
                .filter(any -> decimalMarksOf(column).size() == 1 || (first.equals(Spelling.PLAIN) && pointIsUsual));
    }

    private List<String> notesOnCast(ColumnSurvey column, String text) {
        List<String> notes = new ArrayList<>();
        column.amount()
                .ifPresent(value -> notes.add("Values such as " + literal(value) + " are taken for numbers"
                        + (column.unit().isEmpty()
                                ? "."
                                : column.unit().equals("%")
                                        ? ": 12.5% is 12.5."
                                        : ", without the " + column.unit() + ".")));
        column.possibleDates(text)
                .forEach(sql -> notes.addAll(List.of("If these are dates, declare a date and write:", "  " + sql)));
        Optional.of(column)
                .filter(any -> !column.numberSpellings().isEmpty())
                .flatMap(this::spellingOf)
                .flatMap(Spelling::thousandsSeparator)
                .ifPresent(mark -> notes.add(literal(mark.toString()) + " is taken to group thousands."));
        asGrouped(column, text)
                .ifPresent(sql -> notes.addAll(List.of(
                        "The point is taken to start three decimals, but some values have none. If it groups thousands, write:",
                        "  " + sql)));
        column.bareExponent()
                .filter(any -> !column.numberSpellings().isEmpty())
                .ifPresent(
                        value -> notes.add(
                                "Values such as " + literal(shortened(value))
                                        + " are taken for numbers with an exponent. If they are codes, drop the cast and declare a string."));
        column.markers().forEach((marker, count) -> {
            if (!marker.isEmpty()) {
                notes.add(literal(marker) + " is taken for no value, in " + Names.counted(count, "row") + ".");
            }
        });
        return notes;
    }

    private List<String> notesOnText(ColumnSurvey column, String text) {
        List<String> notes = new ArrayList<>();
        List<Spelling> spellings = column.numberSpellings();
        if (isCode(column)) {
            return List.of(
                    "Stays text: it is named like an id or a code, and as numbers its values would be spelled otherwise.");
        } else if (!column.possibleDates(text).isEmpty()) {
            notes.add(
                    "Stays text: its years have two digits. To read 69 to 99 as 19xx and the rest as 20xx, declare a date and write"
                            + (column.possibleDates(text).size() > 1 ? " one of:" : ":"));
            column.possibleDates(text).forEach(sql -> notes.add("  " + sql));
        } else if (!column.dateReadings(text).isEmpty()) {
            notes.add("Stays text: no row says whether the day or the month comes first. Write one of:");
            column.dateReadings(text).forEach(sql -> notes.add("  " + sql));
        } else if (!spellings.isEmpty() && spellingOf(column).isEmpty()) {
            notes.add(
                    "Stays text: no row says whether its mark starts the decimals or groups thousands. Write one of:");
            Set<Character> shown = new HashSet<>();
            spellings.stream()
                    .filter(spelling -> shown.add(spelling.decimalSeparator()))
                    .forEach(spelling -> column.asNumber(spelling, text).ifPresent(sql -> notes.add("  " + sql)));
        } else if (!spellings.isEmpty()) {
            notes.add("Stays text: no type of number holds all of its digits.");
        } else if (column.values() == 0 && column.markers().isEmpty() && file.rows() > 0) {
            notes.add("No row has a value, so its type is not known.");
        }
        column.numberWithSign()
                .filter(any -> column.nearMiss().isEmpty())
                .ifPresent(
                        value -> notes.add(
                                "Stays text: values such as " + literal(value)
                                        + " carry a unit, but not all are amounts in that unit. Take it off with replace(), and cast."));
        column.nearMiss()
                .ifPresent(miss -> notes.add("Stays text: " + miss.count() + " of its " + column.values() + " values "
                        + (miss.count() == 1 ? "is no plain number: " : "are no plain numbers, such as ")
                        + literal(shortened(miss.first())) + "."));
        column.markers().forEach((marker, count) -> {
            if (!marker.isEmpty() && markersInUse.contains(marker)) {
                notes.add(literal(marker) + " stays text in " + Names.counted(count, "row")
                        + ". If it means no value here too, write nullif("
                        + DraftColumn.reference(source, column.name()) + ", " + literal(marker) + ").");
            }
        });
        return notes;
    }

    private static Set<Character> decimalMarksOf(ColumnSurvey column) {
        return column.numberSpellings().stream().map(Spelling::decimalSeparator).collect(Collectors.toSet());
    }

    private static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= LONGEST_EXAMPLE
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_EXAMPLE)) + "…";
    }
}
