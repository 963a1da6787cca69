package io.github.cameltransform.internal.format.xlsx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.runtime.Workspace;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The zip around a workbook. Its parts are checked against their checksums, and held to the scratch limit. */
final class XlsxArchive implements Closeable {
    private final ZipFile zip;
    private final SourceErrors errors;
    private final Workspace workspace;
    private final Map<String, Verified> opened = new HashMap<>();
    private long unpacked;

    XlsxArchive(Path file, SourceErrors errors, Workspace workspace) throws IOException {
        this.errors = errors;
        this.workspace = workspace;
        String magic;
        try (InputStream bytes = Files.newInputStream(file)) {
            magic = HexFormat.of().formatHex(bytes.readNBytes(4));
        }
        if (magic.isEmpty()) {
            throw errors.invalid("cannot be read: the file is empty. Supply a workbook.");
        } else if (magic.equals("d0cf11e0")) {
            throw errors.invalid("is an old .xls workbook, or is protected by a password."
                    + " Save it as .xlsx without a password.");
        } else if (!magic.startsWith("504b")) {
            throw errors.invalid(
                    "is not an xlsx workbook: it is not a zip file. Save it as .xlsx, or state its format.");
        }
        try {
            zip = new ZipFile(file.toFile(), ISO_8859_1);
        } catch (IOException | IllegalArgumentException e) {
            throw damaged("its zip directory cannot be read");
        }
    }

    boolean has(String part) {
        return !entries(part).isEmpty();
    }

    XlsxPart open(String part) throws IOException {
        return new XlsxPart(part, bytes(part), this);
    }

    /** A part counts once against the limit: opening it again ends the earlier reading. */
    InputStream bytes(String part) throws IOException {
        List<? extends ZipEntry> entries = entries(part);
        if (entries.size() != 1) {
            throw damaged(part + (entries.isEmpty() ? " is missing" : " is there twice"));
        }
        Verified earlier = opened.remove(part);
        if (earlier != null) {
            unpacked -= earlier.size;
            earlier.close();
        }
        requireRoom(entries.get(0).getSize());
        Verified bytes = new Verified(entries.get(0));
        opened.put(part, bytes);
        return bytes;
    }

    int index(String part, String text) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw damaged(part + " has an index that is not a number");
        }
    }

    TransformException damaged(String cause) {
        return errors.invalid("is a truncated or corrupt workbook: " + cause + ". Fetch or save it again.");
    }

    TransformException excessive(String what) {
        return errors.invalid("cannot be read: it has " + what + ". Save the data in a new workbook, or as CSV.");
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    // Not getEntry: part names ignore case, and some writers separate them with backslashes.
    private List<? extends ZipEntry> entries(String part) {
        try {
            return zip.stream()
                    .filter(entry -> entry.getName().replace('\\', '/').equalsIgnoreCase(part))
                    .limit(2)
                    .toList();
        } catch (IllegalArgumentException e) {
            throw damaged("its zip directory cannot be read");
        }
    }

    private void requireRoom(long bytes) {
        long limit = workspace.limits().scratchBytes();
        if (bytes > limit - unpacked) {
            throw errors.unpacksPast(limit);
        }
    }

    private final class Verified extends CheckedInputStream {
        private final ZipEntry entry;
        private long size;
        private boolean intact;

        Verified(ZipEntry entry) throws IOException {
            super(workspace.watched(zip.getInputStream(entry)), new CRC32());
            this.entry = entry;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) {
            if (intact) {
                return -1;
            }
            try {
                int count;
                // Past its declared size a part is lost. It is only unpacked further to tell which refusal fits.
                do {
                    count = super.read(buffer, offset, length);
                    int gained = Math.max(count, 0);
                    requireRoom(gained);
                    unpacked += gained;
                    size += gained;
                } while (count > 0 && size > entry.getSize());
                if (count < 0 && (size != entry.getSize() || getChecksum().getValue() != entry.getCrc())) {
                    throw damaged(entry.getName() + " does not match its checksum");
                }
                intact = count < 0;
                return count;
            } catch (IOException e) {
                throw damaged(entry.getName() + " cannot be unpacked");
            }
        }
    }
}
