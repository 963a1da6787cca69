package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Quote;
import io.github.cameltransform.internal.warehouse.StoreFormat;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables, transforms and subscribers of a database: {@code _transform.continuous}, read whole and written where it changed. */
final class Registry {
    sealed interface Entry permits LoggedTable, Transform, Subscriber {}

    private record Key(String kind, String name) {
        static final String COLUMNS = "kind || ' ' || name";

        String literal() {
            return Quote.literal(kind + " " + name);
        }
    }

    private final Map<Key, Entry> entries = new LinkedHashMap<>();

    /** Nothing, for a database that has had no write. */
    static Optional<Registry> read(Sandbox session) {
        String query = "select kind, state from _transform.continuous";
        return StoreFormat.read(query, session).map(rows -> {
            Registry registry = new Registry();
            rows.forEach(row -> registry.put(RegistryFormat.read(row.get(0), row.get(1))));
            return registry;
        });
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

    Optional<LoggedTable> table(String key) {
        return Optional.ofNullable((LoggedTable) entries.get(new Key(RegistryFormat.TABLE, key)));
    }

    Optional<Transform> transform(String name) {
        return Optional.ofNullable((Transform) entries.get(new Key(RegistryFormat.TRANSFORM, Names.key(name))));
    }

    Optional<Subscriber> subscriber(String table, String name) {
        return Optional.ofNullable(
                (Subscriber) entries.get(new Key(RegistryFormat.SUBSCRIBER, Subscriber.key(table, name))));
    }

    <T> List<T> all(Class<T> kind) {
        return entries.values().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    LoggedTable sourceOf(Transform transform) {
        return table(transform.definition().source()).orElseThrow();
    }

    LoggedTable targetOf(Transform transform) {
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

    List<LoggedTable> unmerged() {
        return all(LoggedTable.class).stream()
                .filter(table -> table.unmerged() > 0)
                .toList();
    }

    /** The position up to which its own rows and every reader have seen the table's changes. */
    long seenByAll(LoggedTable table) {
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

    void put(Entry entry) {
        entries.put(keyOf(entry), entry);
    }

    void remove(Entry entry) {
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
            Entry stored = before.entries.get(key);
            if (stored == null) {
                session.update("insert into _transform.continuous values (" + literal(key.kind()) + ", "
                        + literal(key.name()) + ", " + state(entry) + ")");
            } else if (!stored.equals(entry)) {
                updates.put(key.literal(), state(entry));
            }
        });
        if (!updates.isEmpty()) {
            String index = "list_position([" + String.join(", ", updates.keySet()) + "], " + Key.COLUMNS + ")";
            session.update("update _transform.continuous set state = [" + String.join(", ", updates.values()) + "]["
                    + index + "] where " + index + " > 0");
        }
    }

    private static String state(Entry entry) {
        return literal(RegistryFormat.write(entry));
    }

    private static Key keyOf(Entry entry) {
        if (entry instanceof Subscriber subscriber) {
            return new Key(RegistryFormat.SUBSCRIBER, Subscriber.key(subscriber.table(), subscriber.name()));
        }
        return entry instanceof LoggedTable table
                ? new Key(RegistryFormat.TABLE, table.name().key())
                : new Key(RegistryFormat.TRANSFORM, Names.key(((Transform) entry).name()));
    }
}
