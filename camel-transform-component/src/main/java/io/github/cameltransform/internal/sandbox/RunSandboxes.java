package io.github.cameltransform.internal.sandbox;

import io.github.cameltransform.api.SqlFunction;
import io.github.cameltransform.internal.io.ScratchSpace;
import io.github.cameltransform.internal.runtime.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** The sandboxes that one run has opened. Any of its threads may use them. */
public final class RunSandboxes {
    private final Workspace workspace;
    private final SandboxResources resources;
    private final List<Sandbox> all = new CopyOnWriteArrayList<>();
    private final List<Path> ownDirectories = new CopyOnWriteArrayList<>();
    private final List<Sandbox> lent = new CopyOnWriteArrayList<>();
    private final List<Database> ownDatabases = new CopyOnWriteArrayList<>();
    private volatile boolean abandoning;

    public RunSandboxes(Workspace workspace, SandboxResources resources) {
        this.workspace = workspace;
        this.resources = resources;
    }

    /** An empty DuckDB that may read what is granted, and write in a directory of its own. */
    public Sandbox open(FileAccess fileAccess) {
        return open(fileAccess, RowOrder.ANY);
    }

    public Sandbox open(FileAccess fileAccess, RowOrder order) {
        Sandbox sandbox = fileAccess.files().isEmpty()
                ? lent(resources
                        .warm()
                        .borrow(workspace.limits(), order, SandboxPool.Space.PRIVATE_DIRECTORY, this::checkpoint))
                : fresh(fileAccess.files(), order);
        sandbox.grant(fileAccess.texts());
        return sandbox;
    }

    /** Says that the run will open so many. */
    public void expect(int count) {
        resources.fresh().expect(count);
    }

    /** One that has no directory, and so cannot spill. It keeps the order of rows. */
    public Sandbox openWithoutFiles() {
        Sandbox sandbox =
                resources.warm().borrow(workspace.limits(), RowOrder.KEPT, SandboxPool.Space.NONE, this::checkpoint);
        all.add(sandbox);
        return sandbox;
    }

    /** A session on a database, in which the functions can be called. */
    public Sandbox connect(Database database, List<SqlFunction> functions) {
        return lent(database.connect(resources.scratch(), workspace.limits(), functions, this::checkpoint));
    }

    /** A session on an empty database that goes with the run. */
    public Sandbox connectInMemory(List<SqlFunction> functions) {
        Database database = new Database(Optional.empty());
        ownDatabases.add(database);
        return connect(database, functions);
    }

    /** Makes every query fail from now until {@link Workspace#startOver}, because its result would be dropped. */
    public void abandon() {
        abandoning = true;
        cancel();
    }

    public boolean areAbandoned() {
        return abandoning;
    }

    public void cancel() {
        all.forEach(Sandbox::cancel);
    }

    /** What they hold outside the run's own directory. */
    public long bytesElsewhere() {
        return lent.stream().mapToLong(Sandbox::bytesHeld).sum();
    }

    /** Closes them all, and removes what they wrote. Others can then be opened. */
    public void startOver() {
        all.forEach(Sandbox::close);
        try {
            for (Path directory : ownDirectories) {
                ScratchSpace.removeTree(directory);
            }
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
        all.clear();
        abandoning = false;
    }

    public void close() {
        try {
            all.forEach(Sandbox::close);
        } finally {
            ownDatabases.forEach(Database::close);
            if (!ownDirectories.isEmpty()) {
                resources.fresh().replace();
            }
        }
    }

    private Sandbox fresh(Set<Path> files, RowOrder order) {
        try {
            Path directory = Files.createDirectory(workspace.newFile("sandbox"));
            ownDirectories.add(directory);
            Session session = Session.confine(
                    resources.fresh().take(),
                    Confinement.ofRun(Optional.of(directory), files, workspace.limits(), order));
            Sandbox sandbox =
                    new Sandbox(session, Optional.of(directory), this::checkpoint, resources.fresh()::discard);
            all.add(sandbox);
            return sandbox;
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    private Sandbox lent(Sandbox sandbox) {
        lent.add(sandbox);
        all.add(sandbox);
        return sandbox;
    }

    private void checkpoint() {
        workspace.checkpoint();
        if (abandoning) {
            throw Workspace.unwanted();
        }
    }
}
