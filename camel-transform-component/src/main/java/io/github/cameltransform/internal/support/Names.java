package io.github.cameltransform.internal.support;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares names as SQL does, and finds the one that was probably meant. */
public final class Names {
    private static final int LONGEST_COMPARED = 64;
    private static final int MOST_LISTED = 60;

    private Names() {}

    /** The form in which equal names are equal strings. DuckDB folds ASCII letters only. */
    public static String key(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= 'A' && letters[i] <= 'Z') {
                letters[i] = (char) (letters[i] - 'A' + 'a');
            }
        }
        return new String(letters);
    }

    public static Set<String> keys(Collection<String> names) {
        return names.stream().map(Names::key).collect(Collectors.toUnmodifiableSet());
    }

    /** Each name that equals an earlier one. */
    public static List<String> repeated(List<String> names) {
        Set<String> seen = new HashSet<>();
        return names.stream().filter(name -> !seen.add(key(name))).toList();
    }

    /** The wanted name, with underscores added until it differs from all that are taken. */
    public static String unused(String wanted, Collection<String> taken) {
        return keys(taken).contains(key(wanted)) ? unused(wanted + "_", taken) : wanted;
    }

    /** The names for a message; a very long list is cut short. */
    public static String list(Collection<String> names) {
        String shown = names.stream().limit(MOST_LISTED).collect(joining(", "));
        if (names.size() > MOST_LISTED) {
            return shown + " and " + (names.size() - MOST_LISTED) + " more";
        }
        return names.isEmpty() ? "none" : shown;
    }

    /** A count for a message, such as "1 row" or "2 rows". */
    public static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** A sentence that offers the nearest candidate, with a leading space; empty when there are no candidates. */
    public static String suggestion(String name, Collection<String> candidates) {
        String wanted = comparable(name);
        return candidates.stream()
                .sorted()
                .min(Comparator.comparingInt(candidate -> editDistance(wanted, comparable(candidate))))
                .map(nearest -> " The nearest is " + nearest + ".")
                .orElse("");
    }

    public static boolean areOneEditApart(String one, String other) {
        return editDistance(comparable(one), comparable(other)) == 1;
    }

    private static String comparable(String name) {
        return key(name.substring(0, Math.min(name.length(), LONGEST_COMPARED)));
    }

    private static int editDistance(String from, String to) {
        int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = costs[0];
            costs[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replaced, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[to.length()];
    }
}
