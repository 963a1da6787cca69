package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.runtime.FairLock;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Database;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.VettingPolicy;
import io.github.cameltransform.internal.support.LruCache;
import io.github.cameltransform.internal.warehouse.Warehouses;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives writers their turn at a database's change log, and readers tables that are up to date. Thread-safe. */
public final class ChangeLogAccess {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeLogAccess.class);

    private final Warehouses warehouses;
    private final LruCache<String, TransformBody> bodies = new LruCache<>(256);
    private final Map<Database, Path> used = new ConcurrentHashMap<>();

    /** What a database's last writer knew. Unlike the registry itself, it is there during a write too. */
    record LastRegistry(Registry registry) {}

    /** One run's use of a database, which it knows by this path. */
    record Connection(Path file, Database database, Sandbox session, Workspace workspace) {}

    public ChangeLogAccess(Warehouses warehouses) {
        this.warehouses = warehouses;
    }

    /** Of the databases that this engine has used, as of the last use of each. */
    public List<TransformStatus> transforms() {
        return used.entrySet().stream()
                .flatMap(database -> database.getKey().cached(LastRegistry.class).stream()
                        .flatMap(latest -> SystemTransforms.statuses(database.getValue(), latest.registry()).stream()))
                .toList();
    }

    /** For as long as the work lasts, the rows of every table reflect all that has been committed, through every transform. */
    public <T> T whileCaughtUp(Path file, Workspace workspace, Supplier<T> work) {
        Connection connection = connect(file, workspace);
        return reading(
                connection,
                ReadSet.EVERYTHING,
                Snippet.of("the catching up of transforms", ""),
                after(connection, work));
    }

    /** As {@link #whileCaughtUp}, but no transform is run, so no table's contents change. */
    public <T> T whileMerged(Path file, Workspace workspace, Supplier<T> work) {
        Connection connection = connect(file, workspace);
        return merged(
                connection,
                ReadSet.EVERYTHING,
                () -> registryOf(connection.database(), connection.session()),
                after(connection, work));
    }

    /** Brings the rows of a database up to date for other programs. It is about to be closed, so there is no writer to wait for. */
    public void finish(Database database, Workspace workspace) {
        try (Sandbox session = warehouses.connect(database, workspace)) {
            ChangeLog changeLog = new ChangeLog(registryOf(database, session), database, session, this::bodyOf);
            for (LoggedTable table : changeLog.registry().unmerged()) {
                try {
                    changeLog.merge(table.name());
                } catch (DuckDbException e) {
                    LOG.warn(
                            "In {}, other programs will miss the last changes of {}: {}",
                            database,
                            table.shown(),
                            e.message());
                }
            }
        } catch (TransformException | DuckDbException e) {
            LOG.warn("In {}, other programs may miss the last changes of large tables: {}", database, e.getMessage());
        }
    }

    Connection connect(Path file, Workspace workspace) {
        Database database = warehouses.at(file);
        used.put(database, file);
        return new Connection(file, database, warehouses.connect(database, workspace), workspace);
    }

    <T> T reading(Connection connection, ReadSet readSet, Snippet subject, Supplier<T> work) {
        return readSet.equals(ReadSet.NOTHING)
                ? work.get()
                : merged(connection, readSet, () -> caughtUp(connection, subject), work);
    }

    // While the lock is held a commit merges all that it writes, so only what waited before has to be seen to.
    private <T> T merged(Connection connection, ReadSet readSet, Supplier<Registry> registry, Supplier<T> work) {
        Lock inUse = connection.database().rowsInUse().readLock();
        inUse.lock();
        try {
            for (LoggedTable table : readSet.among(registry.get().unmerged(), connection.session())) {
                writing(
                        connection,
                        Snippet.of("the merge of the changes that wait for " + table.shown(), ""),
                        changeLog -> changeLog.merge(table.name()));
            }
            return work.get();
        } finally {
            inUse.unlock();
        }
    }

    // A transform is behind only while a write is under way, or after one was cut short.
    Registry caughtUp(Connection connection, Snippet subject) {
        Registry registry = registryOf(connection.database(), connection.session());
        if (!registry.behind().isEmpty()) {
            return writing(connection, subject, ChangeLog::catchUp);
        }
        connection.database().cacheIfAbsent(new LastRegistry(registry));
        return registry;
    }

    <T> T writing(Connection connection, Snippet subject, Function<ChangeLog, T> work) {
        Database database = connection.database();
        Sandbox session = connection.session();
        connection.workspace().enter(Stage.TRANSFORM);
        return FairLock.call(database, "write", connection.workspace(), () -> {
            try {
                Registry registry = database.cached(Registry.class)
                        .or(() -> Registry.read(session))
                        .orElseGet(() -> Registry.create(session));
                database.evict(Registry.class);
                ChangeLog changeLog = new ChangeLog(registry, database, session, this::bodyOf);
                try {
                    T result = work.apply(changeLog);
                    if (changeLog.isSure()) {
                        database.cache(changeLog.registry());
                    }
                    return result;
                } finally {
                    database.cache(new LastRegistry(changeLog.registry()));
                }
            } catch (DuckDbException e) {
                throw subject.failed(e).exception();
            }
        });
    }

    // A build may redefine a macro at any time, and so change what a body means.
    VettingPolicy withoutMacros() {
        return VettingPolicy.ofDatabase(VettingPolicy.OwnFunctions.of(warehouses.functions()));
    }

    private static <T> Supplier<T> after(Connection connection, Supplier<T> work) {
        return () -> {
            connection.session().close();
            return work.get();
        };
    }

    private static Registry registryOf(Database database, Sandbox session) {
        return database.cached(Registry.class).or(() -> Registry.read(session)).orElseGet(Registry::new);
    }

    // A stored body is vetted like a new one. One that no longer passes fails its transform, and no other work.
    private TransformBody bodyOf(Transform transform) {
        String text = transform.definition().body();
        try {
            return bodies.get(
                    text,
                    () -> TransformBody.parse(Snippet.of("its body", text), warehouses.vetter(), withoutMacros()));
        } catch (TransformException e) {
            throw e.error().code() == ErrorCode.TRANSFORM_PLAN_INVALID
                    ? DuckDbException.refusing(e.error().detail())
                    : e;
        }
    }
}
