package io.github.cameltransform.internal.lineage;

import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a FROM clause offers to the expressions of its query.
 *
 * @param entries the columns of a bare star, in which a column of USING stands once
 * @param merged the columns of USING, which a name without a table means before any other
 */
record From(List<Table> tables, List<Entry> entries, List<Slot> merged, Feeds rows) {
    static final From NOTHING = new From(List.of(), List.of(), List.of(), Feeds.NONE);

    /** The name is a key. */
    record Table(String name, Optional<String> schema, Shape shape) {}

    /** The place is that of its table among the tables. */
    record Entry(int place, Slot slot) {}

    static From of(Table table) {
        return new From(
                List.of(table),
                table.shape().slots().stream().map(slot -> new Entry(0, slot)).toList(),
                List.of(),
                table.shape().rows());
    }

    Shape star() {
        return new Shape(entries.stream().map(Entry::slot).toList(), rows);
    }

    /** Every column of every table, as a position counts them. */
    Shape everything() {
        return Shape.of(
                tables.stream().flatMap(table -> table.shape().slots().stream()).toList());
    }

    List<Table> tablesNamed(String name) {
        return tables.stream()
                .filter(table -> table.name().equals(Names.key(name)))
                .toList();
    }

    /** Those that a name without a table could mean. Were it in two tables, the query would not have bound. */
    List<Slot> candidates(String name) {
        List<Slot> shared = merged.stream().filter(slot -> slot.isNamed(name)).toList();
        if (!shared.isEmpty()) {
            return shared;
        }
        for (int place = 0; place < tables.size(); place++) {
            int own = place;
            Shape table = Shape.of(entries.stream()
                    .filter(entry -> entry.place() == own)
                    .map(Entry::slot)
                    .toList());
            if (table.surelyHas(name)) {
                return table.candidates(name);
            }
        }
        return star().candidates(name);
    }

    private Feeds feedsOf(String name) {
        List<Slot> found = candidates(name);
        return Feeds.anyOf(Shape.feedsOf(found.isEmpty() ? star().slots() : found));
    }

    From filteredBy(Feeds more) {
        return new From(tables, entries, merged, rows.plus(more));
    }

    /** The kind is DuckDB's join type. The shared names are those of USING. */
    From join(From right, String kind, List<String> shared) {
        List<Entry> joined = new ArrayList<>(entries);
        right.entries.stream()
                .filter(entry -> shared.stream().noneMatch(entry.slot()::isNamed))
                .forEach(entry -> joined.add(new Entry(tables.size() + entry.place(), entry.slot())));
        List<Slot> allMerged = new ArrayList<>(merged);
        allMerged.addAll(right.merged);
        Feeds keys = Feeds.NONE;
        for (String name : shared) {
            Feeds ofLeft = feedsOf(name);
            Feeds ofRight = right.feedsOf(name);
            keys = keys.plus(ofLeft).plus(ofRight);
            Feeds value = switch (kind) {
                case "RIGHT" -> ofRight;
                case "FULL", "OUTER" -> ofLeft.plus(ofRight);
                default -> ofLeft;
            };
            allMerged.removeIf(slot -> slot.isNamed(name));
            allMerged.add(Slot.one(name, value));
            boolean isRepeated =
                    star().slots().stream().filter(slot -> slot.isNamed(name)).count() > 1;
            for (int i = 0; i < entries.size(); i++) {
                Slot slot = joined.get(i).slot();
                if (slot.isNamed(name) && !isRepeated) {
                    joined.set(i, new Entry(joined.get(i).place(), slot.fedBy(value)));
                } else if (slot.isNamed(name) || (slot.width() == Slot.Width.ANY && !star().surelyHas(name))) {
                    joined.set(
                            i, new Entry(joined.get(i).place(), slot.fedBy(Feeds.anyOf(List.of(slot.feeds(), value)))));
                }
            }
        }
        return new From(
                Stream.concat(tables.stream(), right.tables.stream()).toList(),
                joined,
                allMerged,
                rows.plus(right.rows).plus(keys));
    }

    From naturalJoin(From right, String kind) {
        if (star().isFixed() && right.star().isFixed()) {
            return join(
                    right,
                    kind,
                    star().slots().stream()
                            .map(Slot::name)
                            .filter(right.star()::surelyHas)
                            .toList());
        }
        From both = join(right, kind, List.of());
        Feeds all = both.star().values().inDoubt();
        return new From(both.tables, List.of(new Entry(0, Slot.any(all))), List.of(), both.rows.plus(all));
    }
}
