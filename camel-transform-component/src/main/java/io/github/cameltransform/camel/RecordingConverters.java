package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import org.apache.camel.Converter;

/** Lets a recording go wherever Camel expects text or bytes. */
@Converter(generateLoader = true)
final class RecordingConverters {
    private RecordingConverters() {}

    @Converter
    static InputStream toInputStream(Recording recording) {
        return recording.openStream();
    }

    @Converter
    static byte[] toBytes(Recording recording) throws IOException {
        return recording.openStream().readAllBytes();
    }

    @Converter
    static String toText(Recording recording) throws IOException {
        return new String(toBytes(recording), UTF_8);
    }

    /** What a persistent repository stores. Plain bytes pass its deserialization filter, and outlive our classes. */
    @Converter
    static Serializable toStored(Recording recording) throws IOException {
        return toBytes(recording);
    }
}
