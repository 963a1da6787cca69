package io.github.cameltransform.internal.source;

import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.sandbox.ScratchOutput;
import io.github.cameltransform.internal.sandbox.ScratchSpace;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.support.Sha256;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;

/** A source's bytes on disk, with the state that the file had when the run first saw it. */
final class StoredFile {
    private final Path path;
    private final SourceErrors errors;
    private final Map<String, ?> state;

    private StoredFile(Path path, SourceErrors errors) throws IOException {
        this.path = path;
        this.errors = errors;
        this.state = currentState();
    }

    static StoredFile inPlace(Path file, SourceErrors errors) {
        try {
            Path real = file.toRealPath();
            if (!Files.isRegularFile(real)) {
                throw errors.invalid("is " + file + ", which is not a regular file. Name a file.");
            }
            return new StoredFile(real, errors);
        } catch (NoSuchFileException e) {
            throw errors.invalid("is missing: there is no file " + file + ". Check the path.");
        } catch (IOException e) {
            throw errors.unreadable(e);
        }
    }

    static StoredFile copyOf(SourceData.Opener opener, SourceErrors errors, Workspace workspace) {
        Path copy = workspace.newFile("source");
        try (InputStream bytes = workspace.watched(opener.open());
                OutputStream out = new ScratchOutput(copy)) {
            bytes.transferTo(out);
        } catch (IOException e) {
            throw errors.unreadable(e);
        }
        return inPlace(copy, errors);
    }

    Path path() {
        return path;
    }

    /** A name and a grant under which DuckDB reads this file and no other. */
    record Access(Path name, Path grant) {}

    Access access(Workspace workspace) {
        // DuckDB takes a backslash for a separator when it grants a path, and *, ? and [ for a glob when it opens one.
        if (File.separatorChar == '/' && path.toString().contains("\\")) {
            Path copy = copyOf(() -> Files.newInputStream(path), errors, workspace).path;
            return new Access(copy, copy);
        }
        if (path.toString().chars().noneMatch(c -> "*?[".indexOf(c) >= 0)) {
            return new Access(path, path);
        }
        try {
            return new Access(Files.createSymbolicLink(workspace.newFile("link"), path), path);
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    SourceDigest digest(Workspace workspace) {
        try (InputStream bytes = workspace.watched(Files.newInputStream(path))) {
            return new SourceDigest(Sha256.of(bytes), Files.size(path));
        } catch (IOException e) {
            requireUnchanged();
            throw errors.unreadable(e);
        }
    }

    void requireUnchanged() {
        try {
            if (state.equals(currentState())) {
                return;
            }
        } catch (IOException gone) {
            // A file that has gone has changed.
        }
        throw errors.error("changed during the run. Run again once it is completely written.")
                .asRetryable()
                .exception();
    }

    // The change time also shows a write after which the modification time was put back.
    private Map<String, ?> currentState() throws IOException {
        boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        return Files.readAttributes(
                path, unix ? "unix:size,lastModifiedTime,ctime,fileKey" : "size,lastModifiedTime,fileKey");
    }
}
