package io.github.cameltransform.internal.publish;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.internal.io.IoFailures;
import io.github.cameltransform.internal.pipeline.Job;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.Sources;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps a table's files in a directory up to date: it rebuilds only if something changed, and replaces only with a good table. */
public final class DirectoryDestination {
    private final Job job;
    private final Workspace workspace;
    private final PublishedFiles files;

    public DirectoryDestination(Job job, Path directory) {
        this.job = job;
        this.workspace = job.workspace();
        this.files =
                new PublishedFiles(directory, job.table().name(), job.options().format());
    }

    public Job.Outcome refresh() {
        requireAllowed();
        workspace.enter(Stage.PUBLISH);
        try (TableLock lock = TableLock.acquire(files.lock(), job.table().name(), workspace);
                AtomicReplacement replacement =
                        new AtomicReplacement(files.all(), files.table().bytes(), workspace)) {
            AtomicReplacement.sweep(files.ofEveryFormat());
            // Only now, so that a run that waited cannot publish an earlier instant than the one it waited for.
            Job locked = job.startingAt(Instant.now());
            Sources sources = locked.findSources(Map.of());
            requireApartFrom(sources, lock.realDirectory());
            PublishedTable published = new PublishedTable(files, job.table(), job.options(), workspace);
            Optional<Job.Outcome> current = Files.isRegularFile(files.record())
                    ? published.reopen(
                            locked.recordWriter().fingerprint(locked.identify(sources)), sources.filesReadInPlace())
                    : Optional.empty();
            if (current.isPresent()) {
                return current.get();
            }
            Job.Outcome derived = locked.derive(sources);
            workspace.enter(Stage.PUBLISH);
            return published.replaceWith(derived, replacement);
        } catch (IOException | InvalidPathException e) {
            throw ErrorCode.TRANSFORM_STORE_UNAVAILABLE
                    .error("table " + job.table().name() + " cannot be published in " + files.directory() + ": "
                            + (e instanceof IOException failure ? IoFailures.inWords(failure) : e.getMessage())
                            + ". Free some space, or set publishTo (--publish-to) to a writable directory.")
                    .exception();
        }
    }

    private void requireAllowed() {
        String name = job.table().name();
        job.options()
                .allowedTables()
                .filter(allowed -> !Names.keys(allowed).contains(Names.key(name)))
                .ifPresent(allowed -> {
                    throw ErrorCode.TRANSFORM_PLAN_INVALID
                            .error("table " + name + " may not be published, as it is not in allowedTables ("
                                    + Names.list(allowed) + "). Add it there, or rename the table.")
                            .withStage(Stage.PUBLISH)
                            .exception();
                });
    }

    private void requireApartFrom(Sources sources, Path realDirectory) throws IOException {
        List<Path> inputs = Stream.concat(sources.filesReadInPlace().stream(), job.recipe().file().stream())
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
