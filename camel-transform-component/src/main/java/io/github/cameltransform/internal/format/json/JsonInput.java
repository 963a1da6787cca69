package io.github.cameltransform.internal.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Texts;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON or NDJSON a token at a time, so that numbers keep their spelling and the heap holds one row. */
final class JsonInput {
    private static final int MAX_DEPTH = 500;
    private static final int MOST_USUAL_KEYS = 64;
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Line.MAX_CHARACTERS)
                    .build())
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    /** Takes the value that the input stands at, to its last token. */
    interface ValueReader {
        void read(JsonInput input) throws IOException;
    }

    private final JsonParser json;
    private final SourceErrors errors;
    /** The line of a value that is read again from its text; 0 for the file itself. */
    private final long fixedLine;

    private final List<SerializedString> usualKeys = new ArrayList<>();
    private long characters;

    private JsonInput(JsonParser json, SourceErrors errors, long fixedLine) {
        this.json = json;
        this.errors = errors;
        this.fixedLine = fixedLine;
    }

    /** Hands over the document, or each line of NDJSON. */
    static void read(TextFile file, InputFormat format, ValueReader reader) throws IOException {
        try (JsonParser json = JSON.createParser(file.open())) {
            JsonInput input = new JsonInput(json, file.errors(), 0);
            try {
                input.values(format, reader);
            } catch (StreamConstraintsException e) {
                throw json.getParsingContext().getNestingDepth() > MAX_DEPTH
                        ? input.invalid(
                                "it passes the ceiling of " + MAX_DEPTH + " levels of nesting. Send it with fewer.")
                        : input.invalid("a value passes a ceiling: " + Line.MAX_CHARACTERS
                                + " characters in a string, 50,000 in a key or 1,000 digits in a number. Shorten it.");
            } catch (JsonProcessingException e) {
                throw input.invalid("it is not valid " + format + ": " + Json.plainWords(e)
                        + ". Mend the file, or state its format.");
            }
        }
    }

    private void values(InputFormat format, ValueReader reader) throws IOException {
        if (next() == null) {
            throw errors.invalid("cannot be read: the file is empty. It needs at least one object, or [].");
        }
        reader.read(this);
        while (next() != null) {
            if (format == InputFormat.JSON) {
                throw invalid("there is more after the first JSON value. State format: ndjson for an object a line.");
            }
            reader.read(this);
        }
    }

    /** Goes through a nested value that {@link #cell} has taken already. */
    void reread(Cell value, ValueReader reader) throws IOException {
        try (JsonParser again = JSON.createParser(value.text())) {
            again.nextToken();
            reader.read(new JsonInput(again, errors, line()));
        }
    }

    JsonToken token() {
        return json.currentToken();
    }

    /** Null only after a whole value at the top: an end anywhere else is an error. */
    JsonToken next() throws IOException {
        return json.nextToken();
    }

    /** Null at the object's end. */
    @Nullable
    String nextKey() throws IOException {
        return json.nextFieldName();
    }

    /** The same, for the key at this place in a row. Jackson is quicker to confirm the one that the first row had than to look one up. */
    @Nullable
    String nextKey(int place) throws IOException {
        boolean isUsual = place < usualKeys.size();
        if (isUsual) {
            json.nextFieldName(usualKeys.get(place));
        } else {
            json.nextFieldName();
        }
        if (json.currentToken() == JsonToken.END_OBJECT) {
            return null;
        }
        String key = json.currentName();
        if (!isUsual && place < MOST_USUAL_KEYS) {
            usualKeys.add(new SerializedString(key));
        }
        characters += key.length();
        return key;
    }

    String text() throws IOException {
        return json.getText();
    }

    void skip() throws IOException {
        json.skipChildren();
    }

    /** Whether the array that starts here is the first item of another. */
    boolean isFirstItem() {
        JsonStreamContext outer = json.getParsingContext().getParent();
        return outer.inArray() && outer.getCurrentIndex() == 0;
    }

    /** What is read from here on counts against the ceiling of one row. */
    void startRow() {
        characters = 0;
    }

    @Nullable
    Cell cell() throws IOException {
        Cell cell = switch (json.currentToken()) {
            case VALUE_NULL -> null;
            case VALUE_TRUE, VALUE_FALSE -> new Cell(Cell.Kind.BOOLEAN, json.getText());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
                String text = json.getText();
                yield new Cell(isFinite(text) ? Cell.Kind.NUMBER : Cell.Kind.DOUBLE, text);
            }
            case START_OBJECT, START_ARRAY -> new Cell(Cell.Kind.JSON, nested());
            default -> new Cell(Cell.Kind.STRING, json.getText());
        };
        characters += cell == null ? 0 : cell.text().length();
        requireBounded(characters);
        return cell;
    }

    /** As {@link #cell}, for one that does not pass through {@code KeyedRows}. */
    @Nullable
    Cell storableCell() throws IOException {
        Cell cell = cell();
        if (cell != null && Texts.hasLoneSurrogate(cell.text())) {
            throw invalid("a text holds half of a surrogate pair, which no encoding can store. Mend it.");
        }
        return cell;
    }

    long line() {
        return fixedLine > 0 ? fixedLine : json.currentTokenLocation().getLineNr();
    }

    TransformException invalid(String cause) {
        return errors.invalidAt(
                fixedLine > 0 ? fixedLine : json.currentLocation().getLineNr(), cause);
    }

    /** The value without white space, which is not data. NaN and Infinity get quotes, so that it is valid JSON. */
    private String nested() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            int depth = 0;
            do {
                JsonToken token = depth == 0 ? json.currentToken() : json.nextToken();
                if (!token.isNumeric()) {
                    copy.copyCurrentEvent(json);
                } else if (isFinite(json.getText())) {
                    copy.writeNumber(json.getText());
                } else {
                    copy.writeString(json.getText());
                }
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                requireBounded(characters + text.getBuffer().length());
            } while (depth > 0);
        }
        return text.toString();
    }

    private static boolean isFinite(String number) {
        return number.charAt(number.length() - 1) <= '9';
    }

    private void requireBounded(long length) {
        if (length > Line.MAX_CHARACTERS) {
            throw new Misfit(
                    line(), "a row or a carried value passes the ceiling of " + Line.MAX_CHARACTERS + " characters.");
        }
    }
}
