package io.github.cameltransform.internal.format.xlsx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A cell's number format, as far as it tells a date or a time from a number.
 *
 * @param sections of which the first that applies to a value shows it
 * @param usual what the first section with more than fixed text shows
 */
record XlsxNumberFormat(List<Section> sections, Shown usual) {
    enum Shown {
        NUMBER,
        DATE,
        DATE_TIME,
        TIME,
        ELAPSED
    }

    /** @param shown nothing, if a fixed text such as a dash stands in the value's place */
    record Section(DoublePredicate applies, Optional<Shown> shown) {}

    static final XlsxNumberFormat GENERAL = builtIn(0);

    private static final int MOST_SECTIONS_FOR_NUMBERS = 3;
    private static final Pattern DECORATION =
            Pattern.compile("\"[^\"]*\"?|[\\\\_*].|\\[(?![<>=]|(?:h+|m+|s+)])[^]]*]?|am/pm|a/p|(?<=[s\\]])[.,]0+");
    private static final Pattern CONDITION =
            Pattern.compile("\\[(<[=>]?|>=?|=) *+([+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[+-]?\\d++)?) *+]");

    // Those past 22, but for 45 to 47, belong to East Asian and Thai locales.
    static XlsxNumberFormat builtIn(int id) {
        return new XlsxNumberFormat(
                List.of(),
                switch (id) {
                    case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36 -> Shown.DATE;
                    case 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74, 81 -> Shown.DATE;
                    case 22, 77 -> Shown.DATE_TIME;
                    case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80 -> Shown.TIME;
                    case 46, 79 -> Shown.ELAPSED;
                    default -> Shown.NUMBER;
                });
    }

    static XlsxNumberFormat parse(String format) {
        String bare = DECORATION.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
        List<String> codes = Arrays.stream(bare.split(";", -1))
                .limit(MOST_SECTIONS_FOR_NUMBERS)
                .filter(code -> !code.contains("@"))
                .toList();
        List<Section> sections = new ArrayList<>();
        for (String code : codes) {
            Matcher condition = CONDITION.matcher(code);
            DoublePredicate applies = condition.find()
                    ? comparison(condition.group(1), Double.parseDouble(condition.group(2)))
                    : bySign(sections.size(), codes.size());
            sections.add(new Section(applies, shownBy(condition.replaceAll(""))));
        }
        return new XlsxNumberFormat(
                sections,
                sections.stream()
                        .flatMap(section -> section.shown().stream())
                        .findFirst()
                        .orElse(Shown.NUMBER));
    }

    boolean showsOnlyNumbers() {
        for (int i = 0; i < sections.size(); i++) {
            if (sections.get(i).shown().orElse(usual) != Shown.NUMBER) {
                return false;
            }
        }
        return usual == Shown.NUMBER;
    }

    Shown shown(double value) {
        for (Section section : sections) {
            if (section.applies().test(value)) {
                // A zero that is hidden among dates stands for none.
                boolean noDate = value == 0 && (usual == Shown.DATE || usual == Shown.DATE_TIME);
                return section.shown().orElse(noDate ? Shown.NUMBER : usual);
            }
        }
        return usual;
    }

    private static DoublePredicate comparison(String operator, double bound) {
        return value -> operator.contains(value < bound ? "<" : value > bound ? ">" : "=");
    }

    /** Without conditions, the sections are for positive numbers, negative ones and zero. */
    private static DoublePredicate bySign(int index, int count) {
        return comparison(index == count - 1 ? "<=>" : index == 1 ? "<" : count == 2 ? ">=" : ">", 0);
    }

    private static Optional<Shown> shownBy(String code) {
        if (hasAny(code, "0#?") || code.contains("general")) {
            return Optional.of(Shown.NUMBER);
        } else if (code.contains("[")) {
            return Optional.of(Shown.ELAPSED);
        } else if (hasAny(code, "hs")) {
            return Optional.of(hasAny(code, "yd") || code.contains("mmm") ? Shown.DATE_TIME : Shown.TIME);
        }
        return Optional.of(Shown.DATE).filter(date -> hasAny(code, "ymd"));
    }

    private static boolean hasAny(String code, String letters) {
        return letters.chars().anyMatch(letter -> code.indexOf(letter) >= 0);
    }
}
