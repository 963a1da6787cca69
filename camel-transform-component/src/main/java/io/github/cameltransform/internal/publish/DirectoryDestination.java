package io.github.cameltransform.internal.publish;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.derive.Outputs;
import io.github.cameltransform.internal.derive.Request;
import io.github.cameltransform.internal.io.IoFailures;
import io.github.cameltransform.internal.record.RecordWriter;
import io.github.cameltransform.internal.record.StoredRecord;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.locate.Sources;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.table.DeclaredTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps a table's files in a directory up to date: it rebuilds only if something changed, and replaces only with a good table. */
public final class DirectoryDestination implements Destination {
    private final DeclaredTable table;
    private final Optional<Path> recipeFile;
    private final RunOptions options;
    private final PublishedFiles files;

    public DirectoryDestination(Path directory, DeclaredTable table, Optional<Path> recipeFile, RunOptions options) {
        this.table = table;
        this.recipeFile = recipeFile;
        this.options = options;
        this.files = new PublishedFiles(directory, table.name(), options.format());
    }

    @Override
    public Update begin(Workspace workspace) {
        requireAllowed();
        workspace.enter(Stage.PUBLISH);
        try {
            return new LockedUpdate(TableLock.acquire(files.lock(), table.name(), workspace), workspace);
        } catch (IOException | InvalidPathException e) {
            throw unavailable(e);
        }
    }

    private final class LockedUpdate implements Update {
        private final TableLock lock;
        private final Workspace workspace;
        private final PublishedTable published;

        LockedUpdate(TableLock lock, Workspace workspace) {
            this.lock = lock;
            this.workspace = workspace;
            this.published = new PublishedTable(files, table, options, workspace);
        }

        @Override
        public Optional<Table> upToDate(Request request) {
            try {
                for (Path file : files.ofEveryFormat()) {
                    Files.deleteIfExists(PublishedFiles.partial(file));
                }
                requireApartFrom(request.sources(), lock.realDirectory(), workspace);
            } catch (IOException | InvalidPathException e) {
                throw unavailable(e);
            }
            return Files.isRegularFile(files.record())
                    ? published.reopen(
                            RecordWriter.of(request)
                                    .fingerprint(request.sources().identities(workspace)),
                            request.sources().filesReadInPlace())
                    : Optional.empty();
        }

        @Override
        public Table commit(Outputs outputs, StoredRecord record) {
            workspace.enter(Stage.PUBLISH);
            try {
                return published.replaceWith(outputs.all(), record);
            } catch (IOException e) {
                throw unavailable(e);
            }
        }

        @Override
        public void close() {
            try {
                lock.close();
            } catch (IOException e) {
                throw unavailable(e);
            }
        }
    }

    private TransformException unavailable(Exception cause) {
        return ErrorCode.TRANSFORM_STORE_UNAVAILABLE
                .error("table " + table.name() + " cannot be published in " + files.directory() + ": "
                        + (cause instanceof IOException failure ? IoFailures.describe(failure) : cause.getMessage())
                        + ". Free some space, or set publishTo (--publish-to) to a writable directory.")
                .exception();
    }

    private void requireAllowed() {
        options.allowedTables()
                .filter(allowed -> !Names.keys(allowed).contains(Names.key(table.name())))
                .ifPresent(allowed -> {
                    throw ErrorCode.TRANSFORM_PLAN_INVALID
                            .error("table " + table.name() + " may not be published, as it is not in allowedTables ("
                                    + Names.list(allowed) + "). Add it there, or rename the table.")
                            .withStage(Stage.PUBLISH)
                            .exception();
                });
    }

    private void requireApartFrom(Sources sources, Path realDirectory, Workspace workspace) throws IOException {
        List<Path> inputs = Stream.concat(sources.filesReadInPlace().stream(), recipeFile.stream())
                .toList();
        for (Path output : files.all()) {
            workspace.startReading(output);
            boolean forReaders = files.forReaders().contains(output);
            if (isOneOf(inputs, output)
                    || (forReaders && sources.wouldRead(realDirectory.resolve(output.getFileName())))) {
                throw ErrorCode.TRANSFORM_SOURCE_INVALID
                        .error(
                                output
                                        + " is a source or the recipe of this run, or fits a source's glob, so no output may land on it. Set publishTo (--publish-to) to another directory, or rename the table.")
                        .exception();
            }
        }
    }

    private static boolean isOneOf(List<Path> inputs, Path output) throws IOException {
        for (Path input : Files.exists(output) ? inputs : List.<Path>of()) {
            if (Files.exists(input) && Files.isSameFile(output, input)) {
                return true;
            }
        }
        return false;
    }
}
