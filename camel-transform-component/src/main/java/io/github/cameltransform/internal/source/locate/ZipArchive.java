package io.github.cameltransform.internal.source.locate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.locate.ZipDirectory.Entry;
import io.github.cameltransform.internal.support.Names;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;

/** The files in a zip. Their names are only compared: one that is unpacked gets a name of ours in scratch space. */
record ZipArchive(StoredFile zip, Workspace workspace) {
    /** As many pages, with names of the usual length, fit a heap of 64 MiB. */
    static final int MOST_KEPT = 20_000;

    private static final int MOST_NAME_CHARACTERS = 2 << 20;
    private static final int START_BYTES = 16 << 10;
    private static final List<String> STARTS = List.of("PK\3\4", "PK\5\6", "PK\7\b");
    private static final Pattern LEFT_OUT = Pattern.compile("(^|/)(\\.(?!\\.?/)|__MACOSX/|\\z)");

    /** Some files of a zip, sorted by name. If there are too many, the count is larger than the list. */
    record Listing(List<Entry> entries, long count) {
        boolean isWhole() {
            return entries.size() == count;
        }

        String names() {
            List<String> shown = entries.stream().limit(50).map(Entry::name).toList();
            return Names.list(shown) + (count > shown.size() ? " and " + (count - shown.size()) + " more" : "");
        }
    }

    /** A file that is called a zip may also be cut inside the four bytes that say so. */
    static boolean isZip(StoredFile file, boolean calledZip) {
        try (InputStream bytes = file.open()) {
            String start = new String(bytes.readNBytes(4), ISO_8859_1);
            return STARTS.contains(start)
                    || (calledZip && !start.isEmpty() && STARTS.get(0).startsWith(start));
        } catch (IOException e) {
            throw file.errors().unreadable(e);
        }
    }

    /** Whether it is a workbook or another office document, whose entries are its parts. */
    boolean isDocument() {
        return list(name -> name.equalsIgnoreCase("[Content_Types].xml")
                                || name.equalsIgnoreCase("xl/workbook.xml")
                                || name.equals("META-INF/manifest.xml"))
                        .count()
                > 0;
    }

    /** Folders and hidden names are left out. */
    void forEachFile(Consumer<Entry> action) {
        try {
            new ZipDirectory(zip)
                    .forEach(
                            entry -> {
                                if (!LEFT_OUT.matcher(entry.name()).find()) {
                                    action.accept(entry);
                                }
                            },
                            workspace);
        } catch (IOException e) {
            throw failure(e, zip.errors());
        }
    }

    Listing list(Predicate<String> wanted) {
        var found = new Consumer<Entry>() {
            final List<Entry> kept = new ArrayList<>();
            long count;
            long characters;

            @Override
            public void accept(Entry entry) {
                if (wanted.test(entry.name())) {
                    characters += entry.name().length();
                    if (++count <= MOST_KEPT && characters <= MOST_NAME_CHARACTERS) {
                        kept.add(entry);
                    }
                }
            }
        };
        forEachFile(found);
        found.kept.sort(Comparator.comparing(Entry::name));
        return new Listing(found.kept, found.count);
    }

    /** Refuses by their stated sizes, to which {@link #unpack} holds them. */
    static void requireRoom(List<Entry> entries, SourceErrors errors, Workspace workspace) {
        long limit = workspace.limits().scratchBytes();
        if (entries.stream().mapToDouble(Entry::size).sum() > (double) limit) {
            throw errors.unpacksPast(limit);
        }
    }

    /** Enough of the entry to tell its format by, even if it is gzip. */
    StoredFile startOf(Entry entry) {
        SourceErrors errors = zip.errors().inEntry(entry.name());
        requireReadable(entry, errors);
        Inflater inflater = new Inflater(true);
        try (InputStream bytes = verified(entry, inflater, errors)) {
            return StoredFile.inMemory(bytes.readNBytes(START_BYTES), errors);
        } catch (IOException e) {
            throw failure(e, errors);
        } finally {
            inflater.end();
        }
    }

    private static void requireReadable(Entry entry, SourceErrors errors) {
        if (entry.encrypted()) {
            throw errors.invalid("is encrypted. Unpack the zip with its password first, or have it sent without one.");
        } else if (entry.link()) {
            throw errors.invalid("is a link, which is not followed. State an entry that is a file.");
        } else if (entry.method() != ZipEntry.STORED && entry.method() != ZipEntry.DEFLATED) {
            throw errors.invalid("is packed by zip method " + entry.method()
                    + ", and only deflate is read. Unpack the zip first, or have it packed with deflate.");
        }
    }

    StoredFile unpack(Entry entry, SourceErrors errors) {
        requireReadable(entry, errors);
        requireRoom(List.of(entry), errors, workspace);
        Inflater inflater = new Inflater(true);
        try {
            StoredFile content = StoredFile.copyOf(() -> verified(entry, inflater, errors), errors, workspace);
            zip.requireUnchanged();
            return content;
        } finally {
            inflater.end();
        }
    }

    private InputStream verified(Entry entry, Inflater inflater, SourceErrors errors) {
        InputStream packed;
        try {
            packed = new ZipDirectory(zip).packed(entry);
        } catch (IOException e) {
            throw failure(e, errors);
        }
        boolean stored = entry.method() == ZipEntry.STORED;
        return new CheckedInputStream(
                stored ? packed : new InflaterInputStream(packed, inflater, 32 << 10), new CRC32()) {
            private long left = entry.size();

            @Override
            public int read(byte[] buffer, int offset, int length) {
                try {
                    int count = stored && left == 0
                            ? -1
                            : super.read(buffer, offset, stored ? (int) Math.min(length, left) : length);
                    left -= Math.max(count, 0);
                    if (left < 0 || (count < 0 && (left > 0 || getChecksum().getValue() != entry.crc()))) {
                        throw new ZipException("the entry does not match its size and checksum");
                    }
                    return count;
                } catch (IOException e) {
                    throw failure(e, errors);
                }
            }
        };
    }

    private TransformException failure(IOException cause, SourceErrors errors) {
        zip.requireUnchanged();
        if (!(cause instanceof ZipException || cause instanceof EOFException)) {
            return errors.unreadable(cause);
        }
        return errors.invalid("cannot be read: the zip is cut short or damaged ("
                + Objects.requireNonNullElse(cause.getMessage(), "it ends too soon")
                + "). Send it again, in one part.");
    }
}
