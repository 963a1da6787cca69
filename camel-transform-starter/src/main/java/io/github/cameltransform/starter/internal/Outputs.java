package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A command's output files. All are written beside their places first, so that a failure changes none of them. */
final class Outputs implements AutoCloseable {
    private final Main main;
    private final List<Path> inputs;
    private final List<Runnable> streamWrites = new ArrayList<>();
    private final Map<Path, Path> staged = new LinkedHashMap<>();

    /** No output may land on one of the inputs. */
    Outputs(Main main, List<Path> inputs) {
        this.main = main;
        this.inputs = inputs;
    }

    /** To be asked before the work, which may be long. */
    static void requireWritable(Path file) {
        try {
            OutputFile.at(file).requireWritable();
        } catch (IOException e) {
            throw unwritable(file.toString(), e);
        }
    }

    static void print(String text, OutputStream out) {
        print(new ByteArrayInputStream(text.getBytes(UTF_8)), out);
    }

    static void print(InputStream bytes, OutputStream out) {
        try {
            bytes.transferTo(out);
            out.flush();
        } catch (IOException e) {
            failUnlessPipeClosed("standard output", e);
        }
    }

    static void printAligned(Table table, OutputStream out) {
        try {
            new AlignedTable(table).writeTo(out);
        } catch (IOException e) {
            failUnlessPipeClosed("standard output", e);
        }
    }

    void stage(Path file, InputStream bytes) {
        try {
            requireNotAnInput(file);
            OutputFile output = OutputFile.at(file);
            if (output.isStream()) {
                streamWrites.add(() -> append(file, output, bytes));
                return;
            }
            Path target = output.target();
            Path partial = output.newPartialFile();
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

    /** What a stream has been given cannot be taken back, so it gets nothing until every file is staged. */
    void writeStreams() {
        streamWrites.forEach(Runnable::run);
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

    // Opening stdout or stderr anew would fail on a socket, and in a file the shell's next write would land on ours.
    private void append(Path named, OutputFile output, InputStream bytes) {
        try {
            if (output.isOwnDescriptor(1) || output.isOwnDescriptor(2)) {
                OutputStream out = output.isOwnDescriptor(1) ? main.out() : main.errBytes();
                bytes.transferTo(out);
                out.flush();
            } else {
                try (OutputStream out = Files.newOutputStream(output.target(), StandardOpenOption.APPEND)) {
                    bytes.transferTo(out);
                }
            }
        } catch (IOException e) {
            failUnlessPipeClosed(named.toString(), e);
        }
    }

    /** A reader that leaves early, as head does, has all that it wants. */
    private static void failUnlessPipeClosed(String place, IOException failure) {
        if (!isBrokenPipe(failure)) {
            throw unwritable(place, failure);
        }
    }

    // Java gives no errno, only its text in the host's language. So break a pipe, and compare.
    private static boolean isBrokenPipe(IOException failure) {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException brokenPipe) {
            return Objects.equals(brokenPipe.getMessage(), failure.getMessage());
        }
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
