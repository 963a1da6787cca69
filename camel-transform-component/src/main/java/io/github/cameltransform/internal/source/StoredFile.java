package io.github.cameltransform.internal.source;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sandbox.ScratchOutput;
import io.github.cameltransform.internal.sandbox.ScratchSpace;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.support.IoFailures;
import io.github.cameltransform.internal.support.Sha256;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** A source's bytes on disk, with the state that the file had when the run first saw it. */
final class StoredFile {
    private final Path path;
    private final SourceErrors errors;
    private final boolean users;
    private final Map<String, ?> state;
    private volatile @Nullable SourceDigest digest;

    private StoredFile(Path path, SourceErrors errors, boolean users) throws IOException {
        this.path = path;
        this.errors = errors;
        this.users = users;
        this.state = currentState();
    }

    static StoredFile inPlace(Path file, SourceErrors errors) {
        try {
            Path real = file.toRealPath();
            if (!Files.isRegularFile(real)) {
                throw errors.invalid("is " + file + ", which is not a regular file. Name a file.");
            }
            return new StoredFile(real, errors, true);
        } catch (NoSuchFileException e) {
            throw errors.invalid("is missing: there is no file " + file + ". Check the path.");
        } catch (IOException e) {
            throw errors.unreadable(e);
        }
    }

    static StoredFile inScratch(Path file, SourceErrors errors) {
        try {
            return new StoredFile(file, errors, false);
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    static StoredFile copyOf(SourceData.Opener opener, SourceErrors errors, Workspace workspace) {
        try (InputStream bytes = opener.open()) {
            return workspace.whileBlockedOn(bytes, () -> copy(bytes, errors, workspace));
        } catch (IOException e) {
            throw errors.unreadable(e);
        } catch (UncheckedIOException e) {
            throw errors.unreadable(requireNonNull(e.getCause()));
        }
    }

    private static StoredFile copy(InputStream bytes, SourceErrors errors, Workspace workspace) {
        Path copy = workspace.newFile("source");
        try (OutputStream out = new ScratchOutput(copy)) {
            workspace.watched(bytes).transferTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return inScratch(copy, errors);
    }

    /** This file; or, when it is gzip, a scratch copy of what it holds. No other format starts with gzip's two bytes. */
    StoredFile unpacked(Workspace workspace) {
        try (InputStream bytes = new BufferedInputStream(Files.newInputStream(path))) {
            bytes.mark(2);
            if (bytes.read() + (bytes.read() << 8) != GZIPInputStream.GZIP_MAGIC) {
                return this;
            }
            bytes.reset();
            try (InputStream content = new WholeGzip(bytes)) {
                return copy(content, errors, workspace);
            }
        } catch (UncheckedIOException e) {
            throw notWhole(requireNonNull(e.getCause()));
        } catch (EOFException | ZipException e) {
            throw notWhole(e);
        } catch (IOException e) {
            throw errors.unreadable(e);
        }
    }

    private TransformException notWhole(IOException cause) {
        requireUnchanged();
        return errors.invalid("cannot be read: the gzip file is truncated or damaged (" + IoFailures.inWords(cause)
                + "). Send it again.");
    }

    Path path() {
        return path;
    }

    long size() {
        return (Long) requireNonNull(state.get("size"));
    }

    /** Whether it is the user's own file, not one in scratch space. */
    boolean isUsers() {
        return users;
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
        SourceDigest known = digest;
        if (known != null) {
            return known;
        }
        try (InputStream bytes = workspace.watched(Files.newInputStream(path))) {
            known = new SourceDigest(Sha256.of(bytes), size());
            digest = known;
            return known;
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
