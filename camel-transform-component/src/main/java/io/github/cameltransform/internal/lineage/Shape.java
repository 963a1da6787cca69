package io.github.cameltransform.internal.lineage;

import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The columns of a relation inside a query.
 *
 * @param rows what decides which rows it has. That feeds a value only where the relation is a subquery in an expression
 */
record Shape(List<Slot> slots, Feeds rows) {
    /** DuckDB names an expression by its text, which is never one word. */
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");

    private static final Pattern NUMBERS = Pattern.compile("(_\\d+)++$");

    static Shape of(List<Slot> slots) {
        return new Shape(slots, Feeds.NONE);
    }

    Feeds values() {
        return Feeds.allOf(feedsOf(slots));
    }

    boolean isFixed() {
        return slots.stream().allMatch(Slot::isOne);
    }

    /** Those that could have the name, up to the first that surely does. */
    List<Slot> candidates(String name) {
        List<Slot> found = new ArrayList<>();
        boolean mayBeRepeat = mayBeRepeat(name);
        for (Slot slot : slots) {
            if (mayBeRepeat && stem(slot.name()).equals(stem(name))) {
                found.add(slot);
            } else if (slot.isNamed(name)) {
                found.add(slot);
                if (slot.isOne()) {
                    break;
                }
            } else if (slot.width() == Slot.Width.ANY
                    || (slot.name().isEmpty() && !WORD.matcher(name).matches())) {
                found.add(slot);
            }
        }
        return found;
    }

    boolean surelyHas(String name) {
        return !mayBeRepeat(name) && slots.stream().anyMatch(slot -> slot.isOne() && slot.isNamed(name));
    }

    /** Of a column that it is known to have. */
    Feeds feedsOf(String name) {
        List<Slot> found = candidates(name);
        return Feeds.anyOf(feedsOf(found.isEmpty() ? slots : found));
    }

    /** From 0. */
    Feeds feedsAt(int position) {
        int fixed = fixedAtStart();
        return position < fixed
                ? slots.get(position).feeds()
                : Feeds.anyOf(feedsOf(slots.subList(fixed, slots.size())));
    }

    /** As it is seen from outside: its first columns take these names, and a repeated name gets a number. */
    Shape renamed(List<String> aliases) {
        int fixed = fixedAtStart();
        List<Slot> renamed = new ArrayList<>();
        for (int i = 0; i < aliases.size() && (i < fixed || !isFixed()); i++) {
            renamed.add(i < fixed ? slots.get(i).named(aliases.get(i)) : Slot.one(aliases.get(i), feedsAt(i)));
        }
        slots.stream()
                .skip(Math.min(fixed, aliases.size()))
                .forEach(slot -> renamed.add(aliases.size() > fixed ? slot.perhaps() : slot));
        return new Shape(numbered(renamed), rows);
    }

    /** The feeds of the columns that DuckDB says it has; nothing, if those show the trace to be wrong. */
    Optional<List<Feeds>> matchedWith(List<String> names) {
        int head = fixedAtStart();
        int tail = 0;
        while (head + tail < slots.size() && slots.get(slots.size() - 1 - tail).isOne()) {
            tail++;
        }
        if (isFixed() ? names.size() != head : names.size() < head + tail) {
            return Optional.empty();
        }
        Shape middle = Shape.of(slots.subList(head, slots.size() - tail));
        List<Feeds> feeds = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            int fromEnd = names.size() - i;
            if (i >= head && fromEnd > tail) {
                feeds.add(middle.feedsOf(names.get(i)));
                continue;
            }
            Slot slot = slots.get(i < head ? i : slots.size() - fromEnd);
            // A column that the trace could not name may have taken the name, and left this one a numbered form.
            if (!Names.key(names.get(i)).startsWith(Names.key(slot.name()))) {
                return Optional.empty();
            }
            feeds.add(slot.feeds());
        }
        return Optional.of(feeds);
    }

    static List<Feeds> feedsOf(List<Slot> slots) {
        return slots.stream().map(Slot::feeds).toList();
    }

    // Among columns that are not all known, which of the repeats of x is x_1 is not known either.
    private boolean mayBeRepeat(String name) {
        return !isFixed() && NUMBERS.matcher(name).find();
    }

    private static String stem(String name) {
        return Names.key(NUMBERS.matcher(name).replaceFirst(""));
    }

    private int fixedAtStart() {
        return (int) slots.stream().takeWhile(Slot::isOne).count();
    }

    private static List<Slot> numbered(List<Slot> slots) {
        Set<String> taken = new HashSet<>();
        Set<String> perhapsTaken = new HashSet<>();
        List<Slot> distinct = new ArrayList<>();
        for (Slot slot : slots) {
            String name = slot.name();
            for (int n = 1; !name.isEmpty() && taken.contains(Names.key(name)); n++) {
                name = slot.name() + "_" + n;
            }
            boolean contested = !name.isEmpty() && !perhapsTaken.add(Names.key(name));
            if (slot.isOne()) {
                taken.add(Names.key(name));
            }
            distinct.add(contested ? Slot.any(slot.feeds()) : slot.named(name));
        }
        return distinct;
    }
}
