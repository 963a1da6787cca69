package io.github.cameltransform.internal.publish;

import static java.util.stream.Collectors.toMap;

import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.runtime.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The locks of a run's tables, taken in order of name. Whoever gets them first mends what a killed holder left. */
final class TableLocks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TableLocks.class);

    private final Deque<TableLock> held = new ArrayDeque<>();

    private TableLocks() {}

    static TableLocks acquire(Path directory, Collection<String> tables, Workspace workspace) throws IOException {
        TableLocks locks = new TableLocks();
        Set<String> all = new HashSet<>(tables);
        try {
            List<Commit.Pending> pending;
            // An unfinished commit may name other tables too, whose locks must be taken in the same order.
            do {
                locks.close();
                for (Map.Entry<Path, String> table : all.stream()
                        .collect(toMap(
                                name -> PublishedFiles.lock(directory, name),
                                name -> name,
                                (one, other) -> one,
                                TreeMap::new))
                        .entrySet()) {
                    locks.held.push(TableLock.acquire(table.getKey(), table.getValue(), workspace));
                }
                pending = Commit.pending(locks.realDirectory(), all);
            } while (all.addAll(
                    pending.stream().flatMap(commit -> commit.tables().stream()).toList()));
            for (Commit.Pending commit : pending) {
                commit.finish();
            }
            for (String table : tables) {
                Commit.undo(locks.realDirectory(), table);
                for (String partial : new PublishedFiles(directory, table, TableFormat.CSV).partials()) {
                    Files.deleteIfExists(directory.resolve(partial));
                }
            }
            return locks;
        } catch (IOException | RuntimeException e) {
            locks.close();
            throw e;
        }
    }

    Path realDirectory() {
        return held.element().realDirectory();
    }

    // The tables may be published by now, so it is too late to fail.
    @Override
    public void close() {
        while (!held.isEmpty()) {
            try {
                held.pop().close();
            } catch (IOException e) {
                LOG.warn("A table's lock file could not be closed: {}", e.toString());
            }
        }
    }
}
