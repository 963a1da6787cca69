package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.TemporalAccessor;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.NoTypeConversionAvailableException;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;

/** Spells a value of an exchange as text. Camel's own conversion would replace bad bytes and use a map's toString. */
final class RecordedText {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final ObjectMapper JSON = new ObjectMapper()
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .registerModule(new SimpleModule().addSerializer(TemporalAccessor.class, ToStringSerializer.instance));

    private RecordedText() {}

    static String of(Object value, StreamColumn column, Exchange exchange) {
        rewind(value);
        try {
            return spell(value, exchange);
        } catch (CharacterCodingException e) {
            throw refusal(
                    column,
                    "is not " + charset(exchange) + ". Set the exchange's charset, or encode binary data as Base64.");
        } catch (IOException | NoTypeConversionAvailableException | IllegalArgumentException e) {
            throw refusal(column, "cannot be read as text (" + e + "). Convert it before the aggregator.");
        } finally {
            rewind(value);
        }
    }

    @SuppressWarnings("JavaUtilDate") // Headers hold them, and the subclasses in java.sql refuse toInstant.
    private static String spell(Object value, Exchange exchange)
            throws IOException, NoTypeConversionAvailableException {
        if (value instanceof Map<?, ?> || value instanceof Collection<?> || value instanceof Record) {
            return JSON.writeValueAsString(value);
        }
        if (value instanceof Date date) {
            return Instant.ofEpochMilli(date.getTime()).toString();
        }
        if (value instanceof Reader text) {
            return read(text);
        }
        if (value instanceof InputStream bytes) {
            return decode(bytes, exchange);
        }
        if (value instanceof byte[] || value instanceof ByteBuffer || isFile(value)) {
            try (InputStream bytes = open(value, exchange)) {
                return decode(bytes, exchange);
            }
        }
        return exchange.getContext().getTypeConverter().mandatoryConvertTo(String.class, exchange, value);
    }

    private static boolean isFile(Object value) {
        return value instanceof WrappedFile<?> || value instanceof File || value instanceof Path;
    }

    private static InputStream open(Object value, Exchange exchange)
            throws IOException, NoTypeConversionAvailableException {
        // Camel would re-encode the file of a consumer that has a charset.
        if (value instanceof WrappedFile<?> wrapped && wrapped.getFile() instanceof File local) {
            return Files.newInputStream(local.toPath());
        }
        Object unspent = value instanceof ByteBuffer buffer ? buffer.duplicate() : value;
        return exchange.getContext().getTypeConverter().mandatoryConvertTo(InputStream.class, exchange, unspent);
    }

    private static String decode(InputStream bytes, Exchange exchange) throws IOException {
        String text = read(new InputStreamReader(bytes, charset(exchange).newDecoder()));
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    /** Stops once the text is too long to be recorded, so that an endless stream is refused like any long one. */
    private static String read(Reader reader) throws IOException {
        StringBuilder text = new StringBuilder();
        char[] chunk = new char[1024];
        int count;
        while (text.length() <= Recording.LONGEST_ROW && (count = reader.read(chunk)) >= 0) {
            text.append(chunk, 0, count);
        }
        return text.toString();
    }

    private static Charset charset(Exchange exchange) {
        String name = exchange.getProperty(Exchange.CHARSET_NAME, String.class);
        return name == null ? UTF_8 : Charset.forName(name);
    }

    private static void rewind(Object value) {
        if (value instanceof StreamCache cache) {
            cache.reset();
        }
    }

    private static TransformException refusal(StreamColumn column, String cause) {
        return ErrorCode.TRANSFORM_SOURCE_INVALID
                .error("a message was not recorded: the value for " + column.id() + " " + cause)
                .exception();
    }
}
