package io.github.cameltransform.starter.internal;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Names that users write, each with its facts. As text, it has lines such as {@code option verify: default=true type=boolean}. */
final class Surface {
    private static final String REQUIRES = "requires=";

    private final Map<String, Set<String>> entries = new TreeMap<>();

    static Surface parse(String text) {
        Surface surface = new Surface();
        text.lines().forEach(line -> {
            String[] words = line.split(":", 2);
            surface.add(words[0])
                    .addAll(
                            words[1].isBlank()
                                    ? List.of()
                                    : List.of(words[1].strip().split(" ")));
        });
        return surface;
    }

    /** Gives the entry's facts. */
    Set<String> add(String entry) {
        return entries.computeIfAbsent(entry, name -> new TreeSet<>());
    }

    void add(String entry, String fact, Object value) {
        add(entry).add(fact + "=" + value.toString().replace(" ", "%20"));
    }

    /** Entries and facts may be added but not removed. With requirements it is the other way round. */
    List<String> breaksIn(Surface later) {
        List<String> breaks = new ArrayList<>();
        entries.forEach((entry, facts) -> {
            Set<String> laterFacts = later.entries.get(entry);
            if (laterFacts == null) {
                breaks.add(entry + " is gone");
                return;
            }
            facts.stream()
                    .filter(fact -> !fact.startsWith(REQUIRES) && !laterFacts.contains(fact))
                    .forEach(fact -> breaks.add(entry + " has lost " + fact));
            laterFacts.stream()
                    .filter(fact -> fact.startsWith(REQUIRES) && !facts.contains(fact))
                    .forEach(fact -> breaks.add(entry + " now " + fact));
        });
        return breaks;
    }

    @Override
    public String toString() {
        return entries.entrySet().stream()
                .map(entry -> (entry.getKey() + ": " + String.join(" ", entry.getValue())).strip() + "\n")
                .collect(joining());
    }
}
