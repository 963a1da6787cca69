package io.github.cameltransform.internal.sandbox;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.Objects.requireNonNullElse;

import io.github.cameltransform.api.Limits;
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
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * One confined, empty, in-memory DuckDB. Every query runs in a read-only transaction, so it keeps no state from one
 * to the next. Callers pass only statements of our own, with users' SQL inside them as subqueries: DuckDB allows no
 * write there. One thread at a time may query; any may cancel.
 */
public final class Sandbox implements AutoCloseable {
    private static final int PARSER_DEPTH = 1000;

    /** A chain of steps counts against the depth too, at a few levels a step. */
    private static final int QUERY_DEPTH = 20_000;

    private final Connection connection;
    private final Optional<Path> directory;
    private final Runnable checkpoint;
    private volatile @Nullable Statement running;

    private Sandbox(Confinement confinement, Runnable checkpoint) {
        this.connection = connect(confinement.limits());
        this.directory = confinement.privateDirectory();
        this.checkpoint = checkpoint;
        try {
            confinement.applyTo(connection);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** A sandbox that can touch no file at all. */
    public static Sandbox withoutFiles() {
        return new Sandbox(new Confinement(Optional.empty(), Set.of(), Limits.defaults(), PARSER_DEPTH), () -> {});
    }

    /** The checkpoint throws once the run must stop, and its error then replaces DuckDB's "interrupted". */
    static Sandbox open(Path directory, Set<Path> readableFiles, Limits limits, Runnable checkpoint) {
        return new Sandbox(new Confinement(Optional.of(directory), readableFiles, limits, QUERY_DEPTH), checkpoint);
    }

    /** A place where a COPY may write. */
    public Path file(String name) {
        return directory.orElseThrow().resolve(name);
    }

    /** The rows of a small result, as text, with NULL as the empty string. */
    public List<List<String>> query(String sql, String... parameters) {
        checkpoint.run();
        try {
            execute("begin transaction read only");
            try {
                return parameters.length == 0 ? direct(sql) : prepared(sql, parameters);
            } finally {
                running = null;
                execute("rollback");
            }
        } catch (SQLException e) {
            checkpoint.run();
            throw DuckDbException.from(e);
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

    /** Runs statements that create temporary macros. They hold no user's text. */
    public void define(String ours) {
        try {
            execute(ours);
        } catch (SQLException e) {
            throw DuckDbException.from(e);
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
        try {
            connection.close();
        } catch (SQLException e) {
            throw DuckDbException.from(e);
        }
    }

    // A plain statement, unlike a prepared one, can be cancelled while it is still being bound.
    private List<List<String>> direct(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            running = statement;
            return rows(statement, statement.execute(sql));
        }
    }

    private List<List<String>> prepared(String sql, String... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            running = statement;
            return rows(statement, statement.execute());
        }
    }

    private static List<List<String>> rows(Statement statement, boolean hasResult) throws SQLException {
        if (!hasResult) {
            return List.of(List.of(Long.toString(statement.getLargeUpdateCount())));
        }
        try (ResultSet result = statement.getResultSet()) {
            int width = result.getMetaData().getColumnCount();
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>(width);
                for (int i = 1; i <= width; i++) {
                    row.add(requireNonNullElse(result.getString(i), ""));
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

    private static Connection connect(Limits limits) {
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
