package io.github.cameltransform;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** The rules of continuous transforms in plain collections, over tables of two integers, k and v. */
final class ContinuousModel {
    record Row(long k, long v) {}

    /** The body gives nothing for a row that it filters out, and throws ArithmeticException for a bad one. */
    record Definition(
            String name,
            String source,
            String target,
            String sql,
            boolean keepsKey,
            Function<Row, Optional<Row>> body) {}

    enum State {
        RUNNING,
        PAUSED,
        FAILED
    }

    private record Change(Row row, boolean delete) {}

    private static final class Stored {
        final boolean keyed;
        final List<Row> rows = new ArrayList<>();
        final List<Change> history = new ArrayList<>();

        Stored(boolean keyed) {
            this.keyed = keyed;
        }

        void write(Row row) {
            rows.removeIf(old -> keyed && old.k() == row.k());
            rows.add(row);
            history.add(new Change(row, false));
        }

        void delete(Predicate<Row> which) {
            rows.stream().filter(which).forEach(row -> history.add(new Change(row, true)));
            rows.removeIf(which);
        }
    }

    private final class Follower {
        final Definition definition;
        final Stored source;
        State state = State.RUNNING;
        int position;

        Follower(Definition definition) {
            this.definition = definition;
            source = table(definition.source());
            position = source.history.size();
        }

        int lag() {
            return source.history.size() - position;
        }

        boolean behind() {
            return state == State.RUNNING && lag() > 0;
        }

        void takeOne() {
            Change change = source.history.get(position);
            Optional<Row> result;
            try {
                result = change.delete() ? Optional.empty() : definition.body().apply(change.row());
            } catch (ArithmeticException badRow) {
                state = State.FAILED;
                return;
            }
            Stored target = table(definition.target());
            if (result.isPresent()) {
                target.write(result.get());
            } else if (source.keyed && definition.keepsKey()) {
                target.delete(row -> row.k() == change.row().k());
            }
            position++;
        }
    }

    private final Map<String, Stored> tables = new TreeMap<>();
    private final Map<String, Follower> followers = new TreeMap<>();

    void createTable(String name, boolean keyed) {
        tables.put(name, new Stored(keyed));
    }

    void insert(String table, List<Row> rows) {
        rows.forEach(table(table)::write);
        catchUp();
    }

    void delete(String table, Predicate<Row> which) {
        table(table).delete(which);
        catchUp();
    }

    /** False, with nothing changed, when the body fails on a row that the source holds. */
    boolean create(Definition definition) {
        List<Row> first;
        try {
            first = rows(definition.source()).stream()
                    .flatMap(row -> definition.body().apply(row).stream())
                    .toList();
        } catch (ArithmeticException badRow) {
            return false;
        }
        followers.put(definition.name(), new Follower(definition));
        insert(definition.target(), first);
        return true;
    }

    void pause(String name) {
        requireNonNull(followers.get(name)).state = State.PAUSED;
    }

    void resume(String name) {
        requireNonNull(followers.get(name)).state = State.RUNNING;
        catchUp();
    }

    void drop(String name) {
        followers.remove(name);
    }

    Optional<State> state(String name) {
        return Optional.ofNullable(followers.get(name)).map(follower -> follower.state);
    }

    List<Row> rows(String table) {
        return List.copyOf(table(table).rows);
    }

    /** Every row as {@code table,k,v} and every transform as {@code name,state,lag}, sorted. */
    List<String> facts() {
        List<String> facts = new ArrayList<>();
        tables.forEach((name, table) -> table.rows.forEach(row -> facts.add(name + "," + row.k() + "," + row.v())));
        followers.forEach((name, follower) ->
                facts.add(name + "," + follower.state.name().toLowerCase(Locale.ROOT) + "," + follower.lag()));
        return facts.stream().sorted().toList();
    }

    private void catchUp() {
        while (followers.values().stream().anyMatch(Follower::behind)) {
            followers.values().stream().filter(Follower::behind).forEach(Follower::takeOne);
        }
    }

    private Stored table(String name) {
        return requireNonNull(tables.get(name));
    }
}
