package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A command's output files. All are written beside their places first, so that a failure changes none of them. */
final class Outputs implements AutoCloseable {
    private final List<Path> inputs;
    private final Map<Path, Path> staged = new LinkedHashMap<>();

    /** No output may land on one of the inputs. */
    Outputs(List<Path> inputs) {
        this.inputs = inputs;
    }

    static void print(String text, OutputStream out) {
        print(new ByteArrayInputStream(text.getBytes(UTF_8)), out);
    }

    static void print(InputStream bytes, OutputStream out) {
        try {
            bytes.transferTo(out);
            out.flush();
        } catch (IOException e) {
            throw unwritable("standard output", e);
        }
    }

    static void printAligned(Table table, OutputStream out) {
        try {
            new AlignedTable(table).writeTo(out);
        } catch (IOException e) {
            throw unwritable("standard output", e);
        }
    }

    void stage(Path file, InputStream bytes) {
        try {
            requireNotAnInput(file);
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                // A device or a pipe cannot be replaced, only written to.
                try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.WRITE)) {
                    bytes.transferTo(out);
                }
                return;
            }
            Path target = Files.exists(file)
                    ? file.toRealPath()
                    : file.toAbsolutePath().normalize();
            Path partial = target.resolveSibling("." + UUID.randomUUID() + ".part");
            if (staged.putIfAbsent(target, partial) != null) {
                throw new IllegalArgumentException("Two outputs are both " + file + ". Give each its own file.");
            }
            partial.toFile().deleteOnExit();
            try (OutputStream out = Files.newOutputStream(partial, StandardOpenOption.CREATE_NEW)) {
                keepPermissions(target, partial);
                bytes.transferTo(out);
            }
        } catch (IOException e) {
            throw unwritable(file.toString(), e);
        }
    }

    void commit() {
        staged.forEach((target, partial) -> {
            try {
                Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                throw unwritable(target.toString(), e);
            }
        });
    }

    @Override
    public void close() {
        staged.values().forEach(partial -> partial.toFile().delete());
    }

    // A private file must not become readable by being replaced.
    private static void keepPermissions(Path target, Path partial) throws IOException {
        if (Files.exists(target)
                && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(target));
        }
    }

    private void requireNotAnInput(Path file) throws IOException {
        for (Path input : inputs) {
            if (Files.exists(file) && Files.isSameFile(file, input)) {
                throw ErrorCode.TRANSFORM_SOURCE_INVALID
                        .error(
                                file
                                        + " is a source, the recipe or a published file of this run, so no output may land on it. Choose another file.")
                        .exception();
            }
        }
    }

    private static TransformException unwritable(String place, IOException cause) {
        return ErrorCode.TRANSFORM_STORE_UNAVAILABLE
                .error(place + " cannot be written: " + reason(cause)
                        + ". Check the path, its permissions and the free space.")
                .exception();
    }

    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "its directory does not exist";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission is denied";
        }
        return String.valueOf(cause instanceof FileSystemException onFile ? onFile.getReason() : cause.getMessage());
    }
}
