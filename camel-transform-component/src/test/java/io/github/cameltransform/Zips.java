package io.github.cameltransform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes zips for tests. */
public final class Zips {
    private Zips() {}

    /** Each name is followed by its content, as text or bytes. */
    public static byte[] of(Object... entries) {
        return packed(UTF_8, ZipEntry.DEFLATED, entries);
    }

    public static byte[] packed(Charset names, int method, Object... entries) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes, names)) {
            for (int i = 0; i < entries.length; i += 2) {
                byte[] content = entries[i + 1] instanceof byte[] given
                        ? given
                        : entries[i + 1].toString().getBytes(UTF_8);
                ZipEntry entry = new ZipEntry(entries[i].toString());
                entry.setTime(1_700_000_000_000L);
                entry.setMethod(method);
                if (method == ZipEntry.STORED) {
                    CRC32 crc = new CRC32();
                    crc.update(content);
                    entry.setCrc(crc.getValue());
                    entry.setSize(content.length);
                }
                zip.putNextEntry(entry);
                zip.write(content);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
