package io.github.cameltransform.internal.sandbox;

import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.Objects.requireNonNull;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.SqlFunction;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.io.FileInUseException;
import io.github.cameltransform.internal.io.LockedFiles;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import io.github.cameltransform.internal.support.Names;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A database file in a confined DuckDB, which can touch only that file and a scratch directory. A process has one for
 * each file, since DuckDB's lock keeps out only other processes. Thread-safe.
 */
public final class Database {
    /** A fixed name, so that the file's own never clashes with a schema's. */
    public static final String CATALOG = "_store";

    /**
     * DuckDB weighs a commit by the vectors that it touches, so a thousand scattered updates would checkpoint a large table
     * every time. Its threshold is therefore set far off, and the log's real size decides.
     */
    private static final long LOG_BYTES_BEFORE_CHECKPOINT = 16L << 20;

    /** A checkpoint takes longer in a larger file, and must then come more rarely for a commit to cost the same. */
    private static final int FILE_BYTES_PER_LOG_BYTE = 8;

    private static final Logger LOG = LoggerFactory.getLogger(Database.class);

    private final Optional<Path> file;
    private final LockedFiles.Claim claim = new LockedFiles.Claim(LockedFiles.Kind.DATABASE);

    private final ReadWriteLock rowsInUse = new ReentrantReadWriteLock();

    private final Set<String> functions = new HashSet<>();
    private final Map<Class<?>, Object> cache = new ConcurrentHashMap<>();
    private @Nullable Instance instance;
    private int sessions;
    private long sessionsOpened;
    private boolean invalidated;

    private record Instance(Connection root, ScratchSpace.Lease scratch, Limits limits) {}

    /** Without a file it is in memory. */
    Database(Optional<Path> file) {
        this.file = file;
    }

    /** Shared by those who read the rows of written tables. A commit that leaves those rows behind their log must hold it alone. */
    public ReadWriteLock rowsInUse() {
        return rowsInUse;
    }

    /** The limit under which it was opened. The caller has a session. */
    public synchronized long memoryBytes() {
        return requireNonNull(instance).limits().memoryBytes();
    }

    /** The first session opens the file, under its limits. So does the first after a fatal error, or after the file was deleted. */
    synchronized Sandbox connect(ScratchSpace scratch, Limits limits, List<SqlFunction> wanted, Runnable checkpoint) {
        if (instance != null && (invalidated || file.filter(Files::notExists).isPresent())) {
            if (sessions > 0) {
                throw unavailable("it has failed or been deleted, and is still in use")
                        .exception();
            }
            close();
        }
        if (instance == null) {
            instance = claimAndOpen(scratch, limits);
        }
        try {
            for (SqlFunction function : wanted) {
                if (functions.add(Names.key(function.name()))) {
                    JavaFunctions.register(function, instance.root());
                }
            }
            Path directory =
                    Files.createDirectory(instance.scratch().directory().resolve("session-" + ++sessionsOpened));
            Connection connection =
                    instance.root().unwrap(DuckDBConnection.class).duplicate();
            Sandbox session = new Sandbox(
                    new Session(connection), Optional.of(directory), checkpoint, new SessionOwner(this, directory));
            sessions++;
            try {
                session.define("use " + CATALOG);
            } catch (DuckDbException e) {
                invalidated = true;
                session.close();
                throw unavailable(e.message()).exception();
            }
            return session;
        } catch (SQLException e) {
            invalidated = true;
            throw unavailable(DuckDbException.from(e).message()).exception();
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    synchronized void close() {
        Instance open = instance;
        instance = null;
        invalidated = false;
        functions.clear();
        cache.clear();
        if (open != null) {
            try (ScratchSpace.Lease scratch = open.scratch()) {
                open.root().close();
            } catch (SQLException e) {
                LOG.warn("{} was not closed cleanly, and will recover from its log: {}", this, e.getMessage());
            }
        }
        claim.close();
    }

    /** Keeps something that is known of the file for as long as it stays open, and so is nobody else's to change. */
    public void cache(Object value) {
        cache.put(value.getClass(), value);
    }

    /** Unless something of its kind is known already, which may be newer. */
    public void cacheIfAbsent(Object value) {
        cache.putIfAbsent(value.getClass(), value);
    }

    public <T> Optional<T> cached(Class<T> kind) {
        return Optional.ofNullable(kind.cast(cache.get(kind)));
    }

    public void evict(Class<?> kind) {
        cache.remove(kind);
    }

    /** The error for a database that cannot be used now. */
    public TransformError unavailable(String cause) {
        return ErrorCode.TRANSFORM_STORE_UNAVAILABLE.error(this + " cannot be used: " + cause + ".");
    }

    @Override
    public String toString() {
        return file.map(path -> "the database " + path).orElse("a database in memory");
    }

    private synchronized void disconnect(Path directory, Sandbox.Health health) {
        sessions--;
        invalidated |= health == Sandbox.Health.FATAL;
        try {
            ScratchSpace.removeTree(directory);
        } catch (IOException e) {
            LOG.warn("Scratch files of {} stay until it is closed: {}", this, e.toString());
        }
    }

    private Instance claimAndOpen(ScratchSpace scratch, Limits limits) {
        try {
            for (Path own : ownFiles()) {
                claim.add(own);
            }
            Instance opened = open(scratch, limits);
            file.ifPresent(claim::addCreated);
            return opened;
        } catch (FileInUseException e) {
            claim.close();
            throw unavailable(String.valueOf(e.getMessage())).exception();
        } catch (RuntimeException e) {
            claim.close();
            throw e;
        }
    }

    private Instance open(ScratchSpace scratch, Limits limits) {
        Instance opened = new Instance(Driver.connect(), scratch.lease(), limits);
        try (Statement statement = opened.root().createStatement()) {
            // Before confinement, after which no file could be attached. A file of another kind must not fetch an
            // extension.
            statement.execute("set autoinstall_known_extensions = false; set autoload_known_extensions = false; attach "
                    + literal(file.map(Path::toString).orElse(":memory:")) + " as " + CATALOG + " (type duckdb)");
            statement.execute("set checkpoint_threshold = '1GiB'; " + KeyLookups.SETTINGS);
            Confinement.ofRun(Optional.of(opened.scratch().directory()), ownFiles(), limits, RowOrder.ANY)
                    .applyTo(opened.root());
            return opened;
        } catch (SQLException | TransformException e) {
            instance = opened;
            close();
            throw e instanceof SQLException refusal
                    ? notOpened(DuckDbException.from(refusal).message())
                    : (TransformException) e;
        }
    }

    /** DuckDB allows itself these, so they are what allowed_paths must read back as. */
    private Set<Path> ownFiles() {
        return file.stream()
                .flatMap(path -> Stream.of("", ".wal", ".wal.checkpoint", ".wal.recovery")
                        .map(suffix -> Path.of(path + suffix)))
                .collect(Collectors.toSet());
    }

    private static boolean isCheckpointDue(Path file) {
        long logBytes = new File(file + ".wal").length();
        return logBytes > Math.max(LOG_BYTES_BEFORE_CHECKPOINT, file.toFile().length() / FILE_BYTES_PER_LOG_BYTE);
    }

    private TransformException notOpened(String message) {
        return unavailable(
                        message.contains("Could not set lock")
                                ? "another process holds it. Close it there, or send the work to that process"
                                : message.strip().replaceFirst("[.!]$", "") + ". Check the path and its permissions")
                .exception();
    }

    private record SessionOwner(Database database, Path directory) implements Sandbox.Owner {
        @Override
        public void release(Session session, Sandbox.Health health) {
            try {
                session.close();
            } finally {
                database.disconnect(directory, health);
            }
        }

        /** The commit stands whatever happens here. A checkpoint that other work prevents is tried after the next. */
        @Override
        public void committed(Sandbox session) {
            try {
                if (database.file.filter(Database::isCheckpointDue).isPresent()) {
                    session.define("checkpoint " + CATALOG);
                }
            } catch (DuckDbException e) {
                if (e.isFatal()) {
                    LOG.warn(
                            "A checkpoint failed, so {} will be opened again from its log. Raise memoryLimit, or free some space: {}",
                            database,
                            e.message());
                } else {
                    LOG.debug("The log of {} was not emptied: {}", database, e.message());
                }
            }
        }
    }
}
