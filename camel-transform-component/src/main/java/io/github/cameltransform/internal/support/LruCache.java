package io.github.cameltransform.internal.support;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A cache that forgets what was used longest ago. Thread-safe. */
public final class LruCache<K, V> {
    private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final int capacity;
    private final Consumer<V> onEviction;

    public LruCache(int capacity) {
        this(capacity, forgotten -> {});
    }

    public LruCache(int capacity, Consumer<V> onEviction) {
        this.capacity = capacity;
        this.onEviction = onEviction;
    }

    public synchronized Optional<V> find(K key) {
        return Optional.ofNullable(entries.get(key));
    }

    /** Two threads may both make a value that is missing. */
    public V get(K key, Supplier<V> make) {
        return find(key).orElseGet(() -> put(key, make.get()));
    }

    public synchronized V put(K key, V value) {
        entries.put(key, value);
        if (entries.size() > capacity) {
            remove(entries.keySet().iterator().next());
        }
        return value;
    }

    public synchronized void remove(K key) {
        V value = entries.remove(key);
        if (value != null) {
            onEviction.accept(value);
        }
    }

    public synchronized void clear() {
        entries.values().forEach(onEviction);
        entries.clear();
    }
}
