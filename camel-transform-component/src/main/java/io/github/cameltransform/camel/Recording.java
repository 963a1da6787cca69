package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.io.FileBackedBytes;
import io.github.cameltransform.internal.io.IoFailures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable list of recorded messages, held as NDJSON. An endpoint takes it as rows, so no header or option can
 * have it read in another format.
 */
final class Recording implements Iterable<Map<String, @Nullable String>> {
    /** In characters: the most that the NDJSON reader takes, should the recording be saved. */
    static final int LONGEST_ROW = 8 << 20;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final TypeReference<Map<String, @Nullable String>> ROW = new TypeReference<>() {};

    private final FileBackedBytes ndjson;
    private final Path scratchDirectory;
    private final long size;

    private Recording(FileBackedBytes ndjson, Path scratchDirectory, long size) {
        this.ndjson = ndjson;
        this.scratchDirectory = scratchDirectory;
        this.size = size;
    }

    static Recording empty(Path scratchDirectory) {
        return new Recording(FileBackedBytes.empty(), scratchDirectory, 0);
    }

    static Recording restored(byte[] ndjson, Path scratchDirectory) {
        long rows =
                IntStream.range(0, ndjson.length).filter(i -> ndjson[i] == '\n').count();
        return empty(scratchDirectory).with(ndjson, rows);
    }

    /** Refuses now a row that would later have the whole recording refused. */
    Recording with(Map<String, @Nullable String> row) {
        String line = json(row);
        if (line.length() > LONGEST_ROW) {
            throw refusal("its row has more than " + LONGEST_ROW + " characters. Split it before the aggregator.");
        }
        if (!UTF_8.newEncoder().canEncode(line)) {
            throw refusal("it holds half of a surrogate pair, which no encoding can store. Mend it.");
        }
        return with((line + "\n").getBytes(UTF_8), 1);
    }

    private Recording with(byte[] lines, long rows) {
        try {
            return new Recording(ndjson.append(lines, scratchDirectory), scratchDirectory, size + rows);
        } catch (IOException e) {
            throw scratchUnavailable("a recording", e);
        }
    }

    static TransformException scratchUnavailable(String what, IOException cause) {
        return ErrorCode.TRANSFORM_STORE_UNAVAILABLE
                .error(what + " cannot be written to scratch space: " + IoFailures.describe(cause)
                        + ". Free some space, or set the component's scratchDirectory to a writable directory.")
                .exception();
    }

    long size() {
        return size;
    }

    InputStream openStream() {
        return ndjson.open();
    }

    @Override
    public Iterator<Map<String, @Nullable String>> iterator() {
        try {
            return JSON.readerFor(ROW).readValues(openStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return "a recording of " + size + " messages";
    }

    private static String json(Map<String, @Nullable String> row) {
        try {
            return JSON.writeValueAsString(row);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static TransformException refusal(String cause) {
        return ErrorCode.TRANSFORM_SOURCE_INVALID
                .error("a message was not recorded: " + cause)
                .exception();
    }
}
