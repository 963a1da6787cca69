package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Quote;
import io.github.cameltransform.internal.warehouse.StoreFormat;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables, transforms and subscribers of a database: {@code _transform.continuous}, read whole and written where it changed. */
final class Registry {
    /** Each is stored as the JSON of its record, whose components are therefore a stored format. */
    private static final Map<String, Class<? extends Record>> KINDS =
            Map.of("table", LiveTable.class, "transform", Transform.class, "subscriber", Subscriber.class);

    private record Key(String kind, String name) {
        static final String COLUMNS = "kind || ' ' || name";

        String literal() {
            return Quote.literal(kind + " " + name);
        }
    }

    private final Map<Key, Record> entries = new LinkedHashMap<>();

    /** Nothing, for a database that has had no write. */
    static Optional<Registry> read(Sandbox session) {
        return StoreFormat.read("select kind, name, state from _transform.continuous", session)
                .map(Registry::of);
    }

    private static Registry of(List<List<String>> rows) {
        Registry registry = new Registry();
        try {
            for (List<String> row : rows) {
                registry.entries.put(
                        new Key(row.get(0), row.get(1)),
                        Json.MAPPER.readValue(row.get(2), requireNonNull(KINDS.get(row.get(0)))));
            }
            return registry;
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Registry create(Sandbox session) {
        StoreFormat.create(session);
        session.inWriteTransaction(
                () -> session.update(
                        "create table _transform.continuous (kind varchar not null, name varchar not null, state varchar not null)"));
        return new Registry();
    }

    Registry copy() {
        Registry copy = new Registry();
        copy.entries.putAll(entries);
        return copy;
    }

    Optional<LiveTable> table(String key) {
        return Optional.ofNullable((LiveTable) entries.get(new Key("table", key)));
    }

    Optional<Transform> transform(String name) {
        return Optional.ofNullable((Transform) entries.get(new Key("transform", Names.key(name))));
    }

    Optional<Subscriber> subscriber(String table, String name) {
        return Optional.ofNullable((Subscriber) entries.get(new Key("subscriber", Subscriber.key(table, name))));
    }

    <T> List<T> all(Class<T> kind) {
        return entries.values().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    LiveTable sourceOf(Transform transform) {
        return table(transform.definition().source()).orElseThrow();
    }

    LiveTable targetOf(Transform transform) {
        return table(transform.definition().target()).orElseThrow();
    }

    long lag(Transform transform) {
        return sourceOf(transform).position() - transform.position();
    }

    /** The running transforms that have changes to take, in the order of their names. */
    List<Transform> behind() {
        return all(Transform.class).stream()
                .filter(transform -> transform.state() == TransformStatus.State.RUNNING && lag(transform) > 0)
                .sorted(Comparator.comparing(Transform::name))
                .toList();
    }

    List<LiveTable> unmerged() {
        return all(LiveTable.class).stream()
                .filter(table -> table.unmerged() > 0)
                .toList();
    }

    /** The position up to which its own rows and every reader have seen the table's changes. */
    long seenByAll(LiveTable table) {
        String key = table.name().key();
        return Stream.concat(
                        all(Transform.class).stream()
                                .filter(reader -> reader.definition().source().equals(key))
                                .map(Transform::position),
                        all(Subscriber.class).stream()
                                .filter(reader -> reader.table().equals(key))
                                .map(Subscriber::position))
                .reduce(table.position() - table.unmerged(), Math::min);
    }

    void put(Record entry) {
        entries.put(keyOf(entry), entry);
    }

    void remove(Record entry) {
        entries.remove(keyOf(entry));
    }

    /** In the transaction whose changes it tells of. Rows are updated where they lie, so that the table never grows. */
    void save(Registry before, Sandbox session) {
        Map<String, String> updates = new LinkedHashMap<>();
        before.entries.keySet().stream()
                .filter(key -> !entries.containsKey(key))
                .forEach(key -> session.update(
                        "delete from _transform.continuous where " + Key.COLUMNS + " = " + key.literal()));
        entries.forEach((key, entry) -> {
            Record stored = before.entries.get(key);
            if (stored == null) {
                session.update("insert into _transform.continuous values (" + literal(key.kind()) + ", "
                        + literal(key.name()) + ", " + state(entry) + ")");
            } else if (!stored.equals(entry)) {
                updates.put(key.literal(), state(entry));
            }
        });
        if (!updates.isEmpty()) {
            String place = "list_position([" + String.join(", ", updates.keySet()) + "], " + Key.COLUMNS + ")";
            session.update("update _transform.continuous set state = [" + String.join(", ", updates.values()) + "]["
                    + place + "] where " + place + " > 0");
        }
    }

    private static String state(Record entry) {
        return literal(Json.text(entry));
    }

    private static Key keyOf(Record entry) {
        if (entry instanceof Subscriber subscriber) {
            return new Key("subscriber", Subscriber.key(subscriber.table(), subscriber.name()));
        }
        return entry instanceof LiveTable table
                ? new Key("table", table.name().key())
                : new Key("transform", Names.key(((Transform) entry).name()));
    }
}
