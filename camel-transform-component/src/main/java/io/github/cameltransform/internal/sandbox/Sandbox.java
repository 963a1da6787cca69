package io.github.cameltransform.internal.sandbox;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.Objects.requireNonNullElse;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.SqlFunction;
import io.github.cameltransform.internal.support.Recent;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * One confined DuckDB: an empty one in memory, or a session on a {@link Database}. A query runs in a read-only transaction
 * unless the caller has opened another. Callers pass only statements of our own, with users' SQL inside them as
 * subqueries: DuckDB allows no write there. One thread at a time may query; any may cancel.
 */
public final class Sandbox implements AutoCloseable {
    private static final int PARSER_DEPTH = 1000;

    /** A chain of steps counts against the depth too, at a few levels a step. */
    private static final int QUERY_DEPTH = 20_000;

    private static final int MOST_PREPARED = 64;

    private final Connection connection;
    private final Optional<Path> directory;
    private final Recent<String, PreparedStatement> statements = new Recent<>(MOST_PREPARED, Sandbox::close);
    private final Optional<Database> database;
    private volatile Runnable checkpoint;
    private volatile @Nullable Statement running;
    private boolean inTransaction;
    private boolean writing;
    private boolean spoilt;
    private boolean fatal;
    private boolean closed;

    public enum RowOrder {
        ANY,
        /** A filter leaves rows in their order. Otherwise DuckDB may turn an IN into a join, and scan its other side. */
        KEPT
    }

    private Sandbox(Connection connection, Optional<Path> directory, Runnable checkpoint, Optional<Database> database) {
        this.connection = connection;
        this.directory = directory;
        this.checkpoint = checkpoint;
        this.database = database;
    }

    private Sandbox(Confinement confinement, Runnable checkpoint) {
        this(connect(confinement.limits()), confinement.privateDirectory(), checkpoint, Optional.empty());
        try {
            confinement.applyTo(connection);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** The connection is to a DuckDB that has been {@linkplain #confine confined}. */
    static Sandbox onDatabase(Connection connection, Path directory, Runnable checkpoint, Database database) {
        return new Sandbox(connection, Optional.of(directory), checkpoint, Optional.of(database));
    }

    static void confine(Connection connection, Path directory, Set<Path> ownFiles, Limits limits) {
        new Confinement(Optional.of(directory), ownFiles, limits, QUERY_DEPTH, RowOrder.ANY).applyTo(connection);
    }

    /** A sandbox that can touch no file at all. */
    public static Sandbox withoutFiles() {
        return new Sandbox(
                new Confinement(Optional.empty(), Set.of(), Limits.defaults(), PARSER_DEPTH, RowOrder.ANY), () -> {});
    }

    static Sandbox warm(Limits limits) {
        return new Sandbox(new Confinement(Optional.empty(), Set.of(), limits, QUERY_DEPTH, RowOrder.KEPT), () -> {});
    }

    void serve(Runnable checkpoint) {
        this.checkpoint = checkpoint;
    }

    /** Whether DuckDB has failed in a way after which it should not be used again. */
    boolean isSpoilt() {
        return spoilt;
    }

    /** Whether the whole database has to be opened again. */
    boolean isFatallySpoilt() {
        return fatal;
    }

    /** The checkpoint throws once the run must stop, and its error then replaces DuckDB's "interrupted". */
    static Sandbox open(Path directory, Set<Path> readableFiles, Limits limits, RowOrder order, Runnable checkpoint) {
        return new Sandbox(
                new Confinement(Optional.of(directory), readableFiles, limits, QUERY_DEPTH, order), checkpoint);
    }

    /** A place where a COPY may write. */
    public Path file(String name) {
        return directory.orElseThrow().resolve(name);
    }

    /** The rows of a small result, as text, with NULL as the empty string. */
    public List<List<String>> query(String sql) {
        return queryWithNulls(sql).stream()
                .map(row ->
                        row.stream().map(cell -> requireNonNullElse(cell, "")).toList())
                .toList();
    }

    public List<List<@Nullable String>> queryWithNulls(String sql) {
        advanceClock();
        try {
            return inTransaction(() -> direct(sql));
        } finally {
            advanceClock();
        }
    }

    /** For a statement that runs often: it stays prepared, and its transaction stays open, as a new one would cost more than a row. */
    public List<List<@Nullable String>> queryAgain(String sql, String parameter) {
        return inTransaction(() -> {
            Optional<PreparedStatement> known = statements.find(sql);
            PreparedStatement statement =
                    known.isPresent() ? known.get() : statements.put(sql, connection.prepareStatement(sql));
            try {
                statement.setString(1, parameter);
                running = statement;
                List<List<@Nullable String>> rows = rows(statement, statement.execute());
                statement.clearParameters();
                return rows;
            } catch (SQLException e) {
                // The driver closes a statement that fails.
                statements.remove(sql);
                throw e;
            }
        });
    }

    /** Commits what the work has written, unless it throws. Its queries see its writes. */
    public <T> T inWriteTransaction(Supplier<T> work) {
        advanceClock();
        define("begin transaction");
        inTransaction = true;
        writing = true;
        try {
            T result = work.get();
            update("commit");
            inTransaction = false;
            database.ifPresent(host -> host.committed(this));
            return result;
        } finally {
            writing = false;
            advanceClock();
        }
    }

    /** Runs statements within {@link #inWriteTransaction}. Gives the number of rows that the last one changed. */
    public long update(String sql) {
        return inTransaction(() -> {
            try (Statement statement = connection.createStatement()) {
                running = statement;
                return statement.execute(sql) ? -1 : statement.getLargeUpdateCount();
            }
        });
    }

    /** As {@link #update(String)}, for one statement with one parameter. */
    public long update(String sql, String parameter) {
        return inTransaction(() -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                statement.setString(1, parameter);
                running = statement;
                return statement.executeLargeUpdate();
            }
        });
    }

    public void register(SqlFunction function) {
        try {
            JavaFunctions.register(function, connection);
        } catch (SQLException e) {
            throw DuckDbException.from(e);
        }
    }

    /** Ends the open read-only transaction. DuckDB's clock shows the start of the next. */
    public void advanceClock() {
        if (inTransaction && !writing) {
            inTransaction = false;
            try {
                execute("rollback");
            } catch (SQLException e) {
                spoilt = true;
            }
        }
    }

    private interface Fetch<T> {
        T rows() throws SQLException;
    }

    private <T> T inTransaction(Fetch<T> fetch) {
        checkpoint.run();
        try {
            if (!inTransaction) {
                execute("begin transaction read only");
                inTransaction = true;
            }
            return fetch.rows();
        } catch (SQLException e) {
            running = null;
            DuckDbException failure = DuckDbException.from(e);
            fatal |= failure.reason().matches("(INTERNAL|FATAL)_ERROR");
            spoilt |= fatal || failure.isExhaustion();
            advanceClock();
            checkpoint.run();
            throw failure;
        } finally {
            running = null;
        }
    }

    /** Gives {@code $name} a value in the queries without parameters of their own: the text cast to the type, or else a NULL of it. */
    public void setVariable(String name, String type, Optional<String> text) {
        try (PreparedStatement statement = connection.prepareStatement(
                "set variable " + identifier(name) + " = cast(?::varchar as " + type + ")")) {
            statement.setString(1, text.orElse(null));
            statement.execute();
        } catch (SQLException e) {
            throw DuckDbException.from(e);
        }
    }

    /** Runs statements that set the session up. They hold no user's text. */
    public void define(String ours) {
        try {
            execute(ours);
        } catch (SQLException e) {
            DuckDbException failure = DuckDbException.from(e);
            fatal |= failure.reason().equals("FATAL_ERROR");
            throw failure;
        }
    }

    /** Interrupts the statement that is running now. One that starts a moment later needs another call. */
    void cancel() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException alreadyClosed) {
            // It ended by itself, which is all that was wanted.
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            connection.close();
        } catch (SQLException e) {
            throw DuckDbException.from(e);
        } finally {
            database.ifPresent(host -> host.disconnect(this));
        }
    }

    // A plain statement, unlike a prepared one, can be cancelled while it is still being bound.
    private List<List<@Nullable String>> direct(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            running = statement;
            return rows(statement, statement.execute(sql));
        }
    }

    private static List<List<@Nullable String>> rows(Statement statement, boolean hasResult) throws SQLException {
        if (!hasResult) {
            return List.of(List.of(Long.toString(statement.getLargeUpdateCount())));
        }
        try (ResultSet result = statement.getResultSet()) {
            int width = result.getMetaData().getColumnCount();
            List<List<@Nullable String>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>(width);
                for (int i = 1; i <= width; i++) {
                    row.add(result.getString(i));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static void close(Statement statement) {
        try {
            statement.close();
        } catch (SQLException e) {
            throw DuckDbException.from(e);
        }
    }

    static Connection connect(Limits limits) {
        Properties properties = new Properties();
        properties.setProperty("threads", Integer.toString(limits.threads()));
        try {
            Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", properties);
            NativeLibrary.unlinkUnpackedCopy();
            return connection;
        } catch (SQLException | LinkageError e) {
            throw Confinement.unconfined("it does not start on this host (" + e + ")");
        }
    }
}
