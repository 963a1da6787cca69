package io.github.cameltransform.internal.format.csv;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.support.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.CharBuffer;
import java.util.Optional;
import java.util.regex.Pattern;

/** JSON that nothing names as such would pass as CSV, with its first line for a header. */
final class JsonAsCsv {
    private static final int PEEKED_CHARS = 1024;
    private static final Pattern FIRST_MEMBER = Pattern.compile("\\[?\\s*+\\{\\s*+\"[^\"]*+\"\\s*+:");

    private JsonAsCsv() {}

    /** Unless the recipe says that the first line is no header. */
    static void refuse(TextFile file, CsvOptions options) throws IOException {
        if (!options.layout().hasHeader()
                || options.layout().skip().orElse(0) > 0
                || options.layout().comment().isPresent()) {
            return;
        }
        Optional<String> format = formatOf(file).map(InputFormat::id);
        if (format.isPresent()) {
            throw file.errors()
                    .invalid("is JSON, but is read as CSV. State its format as " + format.get()
                            + " (format in a recipe, inputFormat on an endpoint, --input-format for the query command),"
                            + " or end its file name in ." + format.get() + ".");
        }
    }

    private static Optional<InputFormat> formatOf(TextFile file) throws IOException {
        try (BufferedReader text = file.open()) {
            if (!skipToBracket(text)) {
                return Optional.empty();
            }
            text.mark(PEEKED_CHARS);
            CharBuffer start = CharBuffer.allocate(PEEKED_CHARS);
            boolean hasMember =
                    text.read(start) > 0 && FIRST_MEMBER.matcher(start.flip()).lookingAt();
            text.reset();
            try (JsonParser json = Json.MAPPER.createParser(text)) {
                json.nextToken();
                JsonToken next = json.skipChildren().nextToken();
                return next == null
                        ? Optional.of(InputFormat.JSON)
                        : Optional.of(InputFormat.NDJSON).filter(lines -> next.isStructStart());
            } catch (JsonProcessingException cutOrNotJson) {
                return Optional.of(InputFormat.JSON).filter(malformed -> hasMember);
            }
        }
    }

    private static boolean skipToBracket(BufferedReader text) throws IOException {
        int first;
        do {
            text.mark(1);
            first = text.read();
        } while (Character.isWhitespace(first));
        text.reset();
        return first == '{' || first == '[';
    }
}
