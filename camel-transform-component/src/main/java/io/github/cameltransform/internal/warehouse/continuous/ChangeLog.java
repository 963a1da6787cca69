package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.sandbox.Database;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.TableName;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The one path of every change: into its table's log with the next positions, and from there on through the transforms
 * and into the table's rows. Changes and positions commit together. The caller holds the database's lock for writes.
 */
final class ChangeLog {
    private static final long MOST_CAUGHT_UP_AT_ONCE = 100_000;

    private final Sandbox session;
    private final Database database;
    private final Function<Transform, TransformBody> bodies;
    private Registry registry;
    private boolean sure = true;
    private boolean shortOfMemory;

    ChangeLog(Registry registry, Database database, Sandbox session, Function<Transform, TransformBody> bodies) {
        this.database = database;
        this.registry = registry;
        this.session = session;
        this.bodies = bodies;
    }

    Registry registry() {
        return registry;
    }

    /** Whether the registry is certainly what the file holds. A commit that was cut short may have happened. */
    boolean isSure() {
        return sure;
    }

    Sandbox session() {
        return session;
    }

    /** Commits the work with what it has done to the registry, and drops the history that nobody needs after it. */
    <T> T commit(Supplier<T> work) {
        return commit(work, () -> {});
    }

    private <T> T commit(Supplier<T> work, Runnable lastStep) {
        Registry before = registry;
        registry = before.copy();
        Lock withoutReaders = database.rowsInUse().writeLock();
        AtomicBoolean locked = new AtomicBoolean();
        try {
            return session.inWriteTransaction(() -> {
                T result = work.get();
                List<LoggedTable> waiting = merger().mergeThoseDue(before);
                // Changes may wait only if no reader is under way, and none begins before they are committed.
                locked.set(!waiting.isEmpty() && withoutReaders.tryLock());
                if (!locked.get()) {
                    waiting.forEach(merger()::merge);
                }
                trim(before);
                registry.save(before, session);
                lastStep.run();
                return result;
            });
        } catch (RuntimeException e) {
            registry = before;
            sure = false;
            shortOfMemory |= e instanceof DuckDbException failure && failure.isOutOfMemory();
            throw e;
        } finally {
            if (locked.get()) {
                withoutReaders.unlock();
            }
        }
    }

    // An update holds the old values, whose size no estimate covers. So what is tried again for want of memory makes
    // none.
    private ChangeMerger merger() {
        return new ChangeMerger(
                registry,
                session,
                database.memoryBytes(),
                shortOfMemory ? LoggedTable::mergeAsNewRows : LoggedTable::mergeInPlace);
    }

    /** In a commit of its own, so that one table's trouble is no other's. None is made if nothing waits, since it could set off a checkpoint. */
    Registry merge(TableName name) {
        LoggedTable table = registry.table(name.key()).orElse(null);
        if (table == null || table.unmerged() == 0) {
            return registry;
        }
        return commitOrSpareMemory(() -> {
            merger().merge(table);
            return registry;
        });
    }

    private <T> T commitOrSpareMemory(Supplier<T> work) {
        boolean sparing = shortOfMemory;
        try {
            return commit(work);
        } catch (DuckDbException e) {
            if (sparing || !shortOfMemory) {
                throw e;
            }
            return commit(work);
        }
    }

    /** Commits a write and what follows from it as one. If only a transform fails, the write is done again and goes alone. */
    long write(LongSupplier work) {
        // Not once the commit itself is tried, since one that fails may have happened.
        AtomicBoolean mayGoAlone = new AtomicBoolean();
        try {
            return commit(
                    () -> {
                        long rows = work.getAsLong();
                        mayGoAlone.set(true);
                        while (!registry.behind().isEmpty()) {
                            follow(registry.behind().get(0), Long.MAX_VALUE);
                        }
                        return rows;
                    },
                    () -> mayGoAlone.set(false));
        } catch (DuckDbException e) {
            if (!mayGoAlone.get()) {
                throw e;
            }
        }
        return commitThenCatchUp(work::getAsLong);
    }

    /** Only the commit can fail it. */
    <T> T commitThenCatchUp(Supplier<T> work) {
        T result = commit(work);
        try {
            catchUp();
        } catch (TransformException | DuckDbException later) {
            // The work is durable, so the caller must not send it again. Whoever comes next catches up first.
        }
        return result;
    }

    /** Brings every running transform up to date, or to the row on which it fails. */
    Registry catchUp() {
        while (!registry.behind().isEmpty()) {
            catchUp(registry.behind().get(0).name());
        }
        return registry;
    }

    /**
     * Takes in changes that have been put in the table's log after its position.
     *
     * @param staged how many there are
     */
    long accept(LoggedTable table, long staged) {
        if (staged > 0 && !table.isKeyed()) {
            session.update(table.append(staged));
        }
        registry.put(table.after(staged));
        return staged;
    }

    /** Evaluates a new transform over what its source holds now, all of which has been merged. */
    long start(Transform transform) {
        LoggedTable source = registry.sourceOf(transform);
        String rows = "select *, rowid as _position, 'upsert' as _op from "
                + source.name().sql();
        return advance(transform, queryOf(transform).adding(rows), source.position());
    }

    // Halving finds the bad row, so that all before it take effect and none after.
    private void catchUp(String name) {
        long size = MOST_CAUGHT_UP_AT_ONCE;
        for (Transform transform = current(name); registry.lag(transform) > 0; transform = current(name)) {
            Transform now = transform;
            long batch = Math.min(size, registry.lag(now));
            try {
                commitOrSpareMemory(() -> follow(now, batch));
            } catch (DuckDbException e) {
                TransformError error = e.toError("transform " + now.name());
                if (error.retryable()) {
                    throw error.exception();
                }
                if (batch == 1) {
                    commit(() -> fail(now, error));
                    return;
                }
                size = batch / 2;
            }
        }
    }

    private Transform current(String name) {
        return registry.transform(name).orElseThrow();
    }

    private Transform fail(Transform transform, TransformError error) {
        registry.put(
                transform.in(
                        TransformStatus.State.FAILED,
                        error.detailOnOneLine()
                                + " RESUME tries the same row again; to pass it, DROP the transform and CREATE one that can take it."));
        return transform;
    }

    private long follow(Transform transform, long most) {
        long upTo = transform.position() + Math.min(most, registry.lag(transform));
        String changes = registry.sourceOf(transform).changes(transform.position(), upTo);
        if (!retracts(transform.definition())) {
            return advance(transform, queryOf(transform).adding(changes), upTo);
        }
        merger().prepareLookups(registry.targetOf(transform), upTo - transform.position());
        return advance(transform, queryOf(transform).addingAndRetracting(changes), upTo);
    }

    // Where the target's key is wider than the source's, another transform's rows could not be told from this one's.
    private boolean retracts(Transform.Definition definition) {
        long writers = registry.all(Transform.class).stream()
                .filter(other -> other.definition().target().equals(definition.target()))
                .count();
        return !definition.keyOrigins().isEmpty()
                && (writers == 1 || !definition.keyOrigins().contains(""));
    }

    private TransformQuery queryOf(Transform transform) {
        return new TransformQuery(
                transform.definition(),
                bodies.apply(transform),
                registry.sourceOf(transform),
                registry.targetOf(transform));
    }

    private long advance(Transform transform, Query staging, long upTo) {
        long emitted = accept(registry.targetOf(transform), session.update(staging.text()));
        registry.put(transform.advanced(upTo, emitted));
        return emitted;
    }

    private void trim(Registry before) {
        for (LoggedTable table : registry.all(LoggedTable.class)) {
            long seen = registry.seenByAll(table);
            if (seen > before.table(table.name().key()).map(before::seenByAll).orElse(0L)) {
                session.update(
                        "delete from " + table.log() + (seen == table.position() ? "" : " where _position <= " + seen));
            }
        }
    }
}
