package io.github.cameltransform.internal.source.infer;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.MissingValues;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.support.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What all the values of one column show: its type, the cells that stand for no value, and how its numbers are spelled. */
public final class ColumnSurvey {
    private static final Pattern NUMBER_WITH_SIGN =
            Pattern.compile("(?=.*\\d)(?=.*[\\p{Sc}%])[\\p{Sc}\\p{Zs}%\\d.,+-]{2,40}");

    private static final Pattern BARE_EXPONENT = Pattern.compile("\\d+[eE]\\d+");

    /** Past these, a column is text and no near miss. */
    private static final int MOST_MISFITS = 1000;

    private final String name;
    private final TypeEvidence evidence;
    private final Map<Spelling, NumberEvidence> spellings = new LinkedHashMap<>();
    private final Map<String, Long> markers = new TreeMap<>();
    private final NumberEvidence eachNumber;
    private final AmountEvidence amounts = new AmountEvidence();
    private final DateSpellings dates = new DateSpellings();
    private long values;
    private int decimals = -1;
    private boolean respelled;
    private long misfits;
    private String firstMisfit = "";
    private String bareExponent = "";
    private boolean floatExponent;
    private boolean unmarked;
    private boolean padded;
    private boolean marked;
    private boolean allJson = true;

    /** The first spelling of numbers is the usual one. */
    public ColumnSurvey(String name, List<Spelling> candidates) {
        this.name = name;
        Spelling usual = candidates.get(0);
        this.evidence = new TypeEvidence(usual);
        this.eachNumber = new NumberEvidence(usual);
        candidates.forEach(spelling -> spellings.put(spelling, new NumberEvidence(spelling)));
    }

    public void accept(Cell cell) {
        boolean isText = cell.kind() == Cell.Kind.UNTYPED || cell.kind() == Cell.Kind.STRING;
        String text = isText ? Texts.withoutSpaces(cell.text()) : cell.text();
        padded |= text.length() != cell.text().length();
        if (isText && MissingValues.isMarker(text)) {
            markers.merge(text, 1L, Long::sum);
            return;
        }
        values++;
        allJson &= cell.kind() == Cell.Kind.JSON;
        // JSON has no way to write a date but as a string. A nested value stays JSON, so its parts are not looked at.
        evidence.accept(new Cell(
                switch (cell.kind()) {
                    case STRING -> Cell.Kind.TEMPORAL;
                    case JSON -> Cell.Kind.STRING;
                    default -> cell.kind();
                },
                text));
        boolean mayBeNumber = cell.kind() == Cell.Kind.UNTYPED || cell.kind() == Cell.Kind.NUMBER;
        dates.accept(text);
        if (!spellings.isEmpty()) {
            String digits = cell.kind() == Cell.Kind.UNTYPED ? amounts.accept(text) : text;
            spellings.values().removeIf(numbers -> !mayBeNumber || !numbers.accept(digits));
            respelled = respelled || !isAsDuckDbWritesIt(text);
        }
        boolean hasMark = text.indexOf('.') >= 0 || text.indexOf(',') >= 0;
        marked |= hasMark;
        unmarked |= !hasMark;
        if (!spellings.isEmpty() && !floatExponent && (text.indexOf('e') >= 0 || text.indexOf('E') >= 0)) {
            floatExponent = cell.kind() != Cell.Kind.UNTYPED
                    || !BARE_EXPONENT.matcher(text).matches();
            bareExponent = bareExponent.isEmpty() ? text : bareExponent;
        }
        if (misfits <= MOST_MISFITS && !(mayBeNumber && eachNumber.accept(text)) && misfits++ == 0) {
            firstMisfit = text;
        }
    }

    // The numbers of a column are written with as many decimals each.
    private boolean isAsDuckDbWritesIt(String number) {
        int point = number.indexOf('.');
        int itsDecimals = point < 0 ? 0 : number.length() - point - 1;
        decimals = decimals < 0 ? itsDecimals : decimals;
        for (int i = number.startsWith("-") ? 1 : 0; i < number.length(); i++) {
            if (i != point && !Character.isDigit(number.charAt(i))) {
                return false;
            }
        }
        return itsDecimals == decimals && point != 0 && !number.equals("-0");
    }

    /** Whether a value would be spelled otherwise as a number, as 12 is beside 12.5. */
    public boolean changesAsNumber() {
        return respelled;
    }

    /** A value such as $12.50 or (80.00), in a column of numbers. */
    public Optional<String> amount() {
        return amounts.example().filter(any -> !numberSpellings().isEmpty());
    }

    /** The currency or percent sign of its numbers; empty if they have none. */
    public String unit() {
        return amounts.unit();
    }

    /** SQL for each reading of dates such as 1/2/09 or 20240301, which need a person's word. */
    public List<String> possibleDates(String text) {
        return dates.readings(text);
    }

    public String name() {
        return name;
    }

    /** How many cells hold each of the usual markers of a missing value. */
    public Map<String, Long> markers() {
        return markers;
    }

    /** The cells that are neither NULL nor a marker. */
    public long values() {
        return values;
    }

    /** Whether spaces stand around any value. The casts expect them gone. */
    public boolean isPadded() {
        return padded;
    }

    public boolean isJson() {
        return values > 0 && allJson && markers.isEmpty();
    }

    /** SQL for both readings of dates whose day and month cannot be told apart; empty for any other column. */
    public List<String> dateReadings(String text) {
        return evidence.isAmbiguous()
                ? List.of(DateEvidence.yearLast(text, "%d/%m"), DateEvidence.yearLast(text, "%m/%d"))
                : List.of();
    }

    /** The spellings in which every value is a number. If none has a point or a comma, one stands for all that fit. */
    public List<Spelling> numberSpellings() {
        return spellings.keySet().stream()
                .limit(values == 0 || !amounts.isSound() ? 0 : marked ? Long.MAX_VALUE : 1)
                .toList();
    }

    /** Whether a value has a point or a comma. */
    public boolean isMarked() {
        return marked;
    }

    /** Whether a value has neither a point nor a comma. */
    public boolean hasUnmarked() {
        return unmarked;
    }

    /** A value such as 12E3, if no value with an exponent has a point or a sign. */
    public Optional<String> bareExponent() {
        return Optional.of(bareExponent).filter(value -> !value.isEmpty() && !floatExponent);
    }

    /** SQL for the numbers in one of their spellings; nothing, when every type would lose a digit. */
    public Optional<String> asNumber(Spelling spelling, String text) {
        NumberEvidence numbers = requireNonNull(spellings.get(spelling));
        return numbers.type().map(type -> numbers.plainSql(amounts.plainSql(text)) + "::" + type);
    }

    /** SQL that gives the text the type that typed binding would, or reads a date that names its month; nothing, when it stays text. */
    public Optional<String> asTyped(String text) {
        return Optional.of(evidence.cast(text))
                .filter(cast -> !cast.equals(text))
                .or(() -> dates.cast(text));
    }

    /** What reads the numbers as {@link #asNumber} does, in a source whose spelling may be another than their own. */
    public Optional<StatedType> statedType(Spelling own, Spelling ofSource) {
        return Optional.ofNullable(spellings.get(ofSource))
                .filter(numbers -> amounts.example().isEmpty()
                        && (!marked || own.decimalSeparator() == ofSource.decimalSeparator()))
                .flatMap(NumberEvidence::type)
                .map(StatedType::ofNumber);
    }

    /** What reads the column as {@link #asTyped} does. */
    public Optional<StatedType> statedType() {
        return evidence.statedType().or(dates::statedType);
    }

    /** Some values that keep a column of numbers text. */
    public record NearMiss(long count, String first) {}

    /** A value such as $12.50 or 40%, if that is the first which is no number. */
    public Optional<String> numberWithSign() {
        return Optional.of(firstMisfit).filter(NUMBER_WITH_SIGN.asMatchPredicate());
    }

    public Optional<NearMiss> nearMiss() {
        return Optional.of(new NearMiss(misfits, firstMisfit))
                .filter(miss -> misfits > 0 && misfits <= MOST_MISFITS && 2 * misfits <= values);
    }
}
