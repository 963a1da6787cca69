package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.Exchange;
import org.apache.camel.StreamCache;
import org.apache.camel.TypeConversionException;
import org.apache.camel.WrappedFile;

/** Spells a value of an exchange as text. Camel's own conversion would replace bad bytes and use toString. */
final class RecordedText {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private RecordedText() {}

    static String of(Object value, StreamColumn column, Exchange exchange) {
        rewind(value);
        try {
            return spell(value, exchange);
        } catch (CharacterCodingException e) {
            throw refusal(
                    column,
                    "is not " + charset(value, exchange)
                            + ". Set the exchange's charset, or encode binary data as Base64.");
        } catch (IOException | TypeConversionException | IllegalArgumentException e) {
            throw refusal(column, "cannot be read as text (" + e + "). Convert it before the aggregator.");
        } finally {
            rewind(value);
        }
    }

    private static String spell(Object value, Exchange exchange) throws IOException {
        Optional<String> scalar = RecordedJson.scalar(value);
        if (scalar.isPresent()) {
            return scalar.get();
        }
        if (value instanceof Reader text) {
            return read(text);
        }
        if (isBytes(value)) {
            return decode(value instanceof ByteBuffer buffer ? buffer.duplicate() : value, exchange);
        }
        if (value instanceof Map<?, ?>
                || value instanceof Collection<?>
                || value instanceof Record
                || value.getClass().isArray()) {
            return RecordedJson.of(value);
        }
        // Camel knows the text of such things as an XML document or a table. For the rest it falls back on toString.
        String converted = exchange.getContext().getTypeConverter().convertTo(String.class, exchange, value);
        return converted == null || converted.equals(value.toString()) ? RecordedJson.of(value) : converted;
    }

    private static boolean isBytes(Object value) {
        return value instanceof byte[]
                || value instanceof ByteBuffer
                || value instanceof InputStream
                || value instanceof WrappedFile<?>
                || ExchangeData.localFile(value).isPresent();
    }

    private static String decode(Object value, Exchange exchange) throws IOException {
        try (InputStream bytes = ExchangeData.open(value, exchange)) {
            String text =
                    read(new InputStreamReader(bytes, charset(value, exchange).newDecoder()));
            return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
        }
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

    // The header comes first, as it does for Camel, which decodes the ${body} inside a column's expression.
    private static Charset charset(Object value, Exchange exchange) {
        Object header = exchange.getMessage().getHeader(Exchange.CHARSET_NAME);
        if (header == null) {
            return ExchangeData.charset(value, exchange).orElse(UTF_8);
        }
        return Charset.forName(header instanceof byte[] name ? new String(name, UTF_8) : header.toString());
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
