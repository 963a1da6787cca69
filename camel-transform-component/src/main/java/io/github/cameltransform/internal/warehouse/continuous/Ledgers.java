package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.sandbox.Database;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.sql.Allowance;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.support.Recent;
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

/** Gives writers their turn at a database's ledger, and readers tables that are up to date. Thread-safe. */
public final class Ledgers {
    private static final Logger LOG = LoggerFactory.getLogger(Ledgers.class);

    private final Warehouses warehouses;
    private final Recent<String, Body> bodies = new Recent<>(256);
    private final Map<Database, List<TransformStatus>> statuses = new ConcurrentHashMap<>();

    /** One run's use of a database, which it knows by this path. */
    record Visit(Path file, Database database, Sandbox session, Workspace workspace) {}

    public Ledgers(Warehouses warehouses) {
        this.warehouses = warehouses;
    }

    /** As they were when this engine last used each database. */
    public List<TransformStatus> transforms() {
        return statuses.values().stream().flatMap(List::stream).toList();
    }

    /** For as long as the work lasts, the rows of every table reflect all that has been committed. */
    public <T> T whileReading(Path file, Workspace workspace, Supplier<T> work) {
        Visit visit = visit(file, workspace);
        return reading(visit, Snippet.of("the merging of logged changes", ""), registry -> {
            visit.session().close();
            return work.get();
        });
    }

    /** Leaves a database that is about to be closed with its rows up to date for other programs. */
    public void finish(Database database, Workspace workspace) {
        try (Sandbox session = warehouses.connect(database, workspace)) {
            Registry registry = registryOf(database, session);
            if (!registry.unmerged().isEmpty()) {
                new Ledger(registry, session, database.rowsInUse().writeLock(), this::bodyOf).mergeAll();
            }
        } catch (TransformException | DuckDbException e) {
            LOG.warn("Until it is next read, {} may keep changes only in their log: {}", database, e.getMessage());
        }
    }

    Visit visit(Path file, Workspace workspace) {
        Database database = warehouses.at(file);
        return new Visit(file, database, warehouses.connect(database, workspace), workspace);
    }

    // While the lock is held no commit leaves a change unmerged, so those from before it are the only ones.
    <T> T reading(Visit visit, Snippet subject, Function<Registry, T> work) {
        Lock inUse = visit.database().rowsInUse().readLock();
        inUse.lock();
        try {
            Registry registry = caughtUp(visit, subject);
            return work.apply(registry.unmerged().isEmpty() ? registry : writing(visit, subject, Ledger::mergeAll));
        } finally {
            inUse.unlock();
        }
    }

    // A transform is behind only while a write is under way, or after one was cut short.
    Registry caughtUp(Visit visit, Snippet subject) {
        Registry registry = registryOf(visit.database(), visit.session());
        if (!registry.behind().isEmpty()) {
            return writing(visit, subject, Ledger::catchUp);
        }
        statuses.putIfAbsent(visit.database(), SystemTransforms.statuses(visit.file(), registry));
        return registry;
    }

    <T> T writing(Visit visit, Snippet subject, Function<Ledger, T> work) {
        Database database = visit.database();
        Sandbox session = visit.session();
        visit.workspace().enter(Stage.TRANSFORM);
        return database.writes().pass(database, visit.workspace(), () -> {
            try {
                Registry registry = database.recall(Registry.class)
                        .or(() -> Registry.read(session))
                        .orElseGet(() -> Registry.create(session));
                database.forget(Registry.class);
                Ledger ledger =
                        new Ledger(registry, session, database.rowsInUse().writeLock(), this::bodyOf);
                try {
                    T result = work.apply(ledger);
                    if (ledger.isSure()) {
                        database.remember(ledger.registry());
                    }
                    return result;
                } finally {
                    statuses.put(database, SystemTransforms.statuses(visit.file(), ledger.registry()));
                }
            } catch (DuckDbException e) {
                throw subject.failed(e).exception();
            }
        });
    }

    // A build may redefine a macro at any time, and so change what a body means.
    Allowance withoutMacros() {
        return Allowance.ofDatabase(Allowance.OwnFunctions.of(warehouses.functions()));
    }

    private static Registry registryOf(Database database, Sandbox session) {
        return database.recall(Registry.class).or(() -> Registry.read(session)).orElseGet(Registry::new);
    }

    // A stored body is vetted like a new one. One that no longer passes fails its transform, and no other work.
    private Body bodyOf(Transform transform) {
        String text = transform.definition().body();
        try {
            return bodies.get(
                    text, () -> Body.parse(Snippet.of("its body", text), warehouses.vetter(), withoutMacros()));
        } catch (TransformException e) {
            throw e.error().code() == ErrorCode.TRANSFORM_PLAN_INVALID
                    ? DuckDbException.refusing(e.error().detail())
                    : e;
        }
    }
}
