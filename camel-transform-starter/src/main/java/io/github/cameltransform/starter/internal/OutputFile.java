package io.github.cameltransform.starter.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Where an output flag leads.
 *
 * @param target the file at the end of any links, or else the entry of a descriptor, such as /proc/7/fd/1
 */
record OutputFile(Path target) {
    private static final Pattern DESCRIPTOR = Pattern.compile("(/dev|/proc/\\d+(/task/\\d+)?)/fd/\\d+");
    private static final int MOST_LINKS = 40;

    // Not toRealPath, which would go on through a descriptor to the file that the shell has opened.
    static OutputFile at(Path named) throws IOException {
        Path path = named.toAbsolutePath();
        for (int links = 0; links < MOST_LINKS; links++) {
            Path directory = path.getParent();
            OutputFile file = new OutputFile(
                    directory == null ? path : directory.toRealPath().resolve(path.getFileName()));
            if (file.isDescriptor() || !Files.isSymbolicLink(file.target)) {
                return file;
            }
            path = file.target.resolveSibling(Files.readSymbolicLink(file.target));
        }
        throw new IOException("its links form a loop");
    }

    /** A descriptor, a pipe or a device cannot be replaced, only written to. */
    boolean isStream() {
        return isDescriptor() || (Files.exists(target) && !Files.isRegularFile(target));
    }

    boolean isOwnDescriptor(int number) {
        return isDescriptor()
                && target.endsWith(Integer.toString(number))
                && (target.startsWith("/dev")
                        || target.startsWith("/proc/" + ProcessHandle.current().pid()));
    }

    Path newPartialFile() {
        return target.resolveSibling("." + UUID.randomUUID() + ".part");
    }

    /** A stream is not opened to find out: the reader of a named pipe would take that for the end. */
    void requireWritable() throws IOException {
        if (Files.isDirectory(target)) {
            throw new IOException("it is a directory");
        } else if (isDescriptor()) {
            // A number that the shell did not open may be one of the JVM's own, such as that of its jar.
            if (!Files.exists(target, NOFOLLOW_LINKS)
                    || !Files.getPosixFilePermissions(target, NOFOLLOW_LINKS)
                            .contains(PosixFilePermission.OWNER_WRITE)) {
                throw new IOException("that descriptor is not open for writing");
            }
        } else if (!isStream()) {
            Files.delete(Files.createFile(newPartialFile()));
        } else if (!Files.isWritable(target)) {
            throw new AccessDeniedException(target.toString());
        }
    }

    private boolean isDescriptor() {
        return DESCRIPTOR.matcher(target.toString()).matches();
    }
}
