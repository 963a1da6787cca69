package io.github.cameltransform.internal.io;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The files that this process locks, and the users' files that it reads. Closing any descriptor of a file drops the
 * process's POSIX lock on it, so no file may be among both. A file is known by its real path and by its file key,
 * which sees through hard links and renames.
 */
public final class LockedFiles {
    private static final Map<Object, Kind> LOCKED = new HashMap<>();
    private static final Map<Object, Integer> READERS = new HashMap<>();

    public enum Kind {
        DATABASE("part of a database", "Name another file; to read a database's tables, use execute (exec)"),
        PUBLISHING("a published table's lock", "Name another file"),
        SCRATCH("a lock of scratch space", "Name another file");

        private final String description;
        private final String cure;

        Kind(String description, String cure) {
            this.description = description;
            this.cure = cure;
        }
    }

    /** The sole right to open some files. Close it after the descriptor that has the lock. */
    public static final class Claim implements AutoCloseable {
        private final Kind kind;
        private final Set<Object> identities = new HashSet<>();

        public Claim(Kind kind) {
            this.kind = kind;
        }

        /** Call it before the file is opened. If the file is not there yet, call {@link #addCreated} once it is. */
        public void add(Path file) throws FileInUseException {
            Set<Object> keys = identitiesOf(file);
            synchronized (LOCKED) {
                requireUnlocked(file, keys);
                if (keys.stream().anyMatch(READERS::containsKey)) {
                    throw new FileInUseException(file
                            + " is being read by a run of this process. Send the work again once that run has ended");
                }
                register(keys);
            }
        }

        /** For a file that the claimant has just made. */
        public void addCreated(Path file) {
            register(identitiesOf(file));
        }

        private void register(Set<Object> keys) {
            synchronized (LOCKED) {
                for (Object identity : keys) {
                    if (LOCKED.putIfAbsent(identity, kind) == null) {
                        identities.add(identity);
                    }
                }
            }
        }

        @Override
        public void close() {
            synchronized (LOCKED) {
                identities.forEach(LOCKED::remove);
                identities.clear();
            }
        }
    }

    /** Until it is closed, nothing in this process locks the file, so any reader may open and close it. */
    public static final class Reading implements AutoCloseable {
        private final Set<Object> identities;

        private Reading(Set<Object> identities) {
            this.identities = identities;
        }

        @Override
        public void close() {
            synchronized (LOCKED) {
                identities.forEach(
                        key -> READERS.computeIfPresent(key, (same, count) -> count == 1 ? null : count - 1));
                identities.clear();
            }
        }
    }

    private LockedFiles() {}

    public static Reading reading(Path file) throws FileInUseException {
        Set<Object> identities = identitiesOf(file);
        synchronized (LOCKED) {
            requireUnlocked(file, identities);
            identities.forEach(identity -> READERS.merge(identity, 1, Integer::sum));
        }
        return new Reading(identities);
    }

    /** In place of {@link Files#newInputStream}, for a file that a user has named. */
    public static InputStream open(Path file) throws IOException {
        Reading reading = reading(file);
        try {
            return new FilterInputStream(Files.newInputStream(file)) {
                @Override
                public void close() throws IOException {
                    try (reading) {
                        super.close();
                    }
                }
            };
        } catch (IOException | RuntimeException e) {
            reading.close();
            throw e;
        }
    }

    private static void requireUnlocked(Path file, Set<Object> identities) throws FileInUseException {
        for (Object identity : identities) {
            Kind kind = LOCKED.get(identity);
            if (kind != null) {
                throw new FileInUseException(file + " is " + kind.description
                        + ", which this process has locked, and opening it again would let other processes in. "
                        + kind.cure);
            }
        }
    }

    private static Set<Object> identitiesOf(Path file) {
        Set<Object> identities = new HashSet<>();
        try {
            Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
            if (key != null) {
                identities.add(key);
            }
            identities.add(file.toRealPath());
        } catch (IOException notThereYet) {
            identities.add(file.toAbsolutePath());
        }
        return identities;
    }
}
