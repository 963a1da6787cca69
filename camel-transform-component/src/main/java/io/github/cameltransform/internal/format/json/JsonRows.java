package io.github.cameltransform.internal.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.KeyedRows;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** Reads JSON and NDJSON a token at a time, so that numbers keep their spelling and the heap holds one row. */
final class JsonRows {
    private static final int MAX_DEPTH = 500;
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Line.MAX_CHARACTERS)
                    .build())
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    private final JsonParser json;
    private final SourceErrors errors;
    private final KeyedRows rows;
    private long rowStart;

    private JsonRows(JsonParser json, SourceErrors errors, RowSink sink) {
        this.json = json;
        this.errors = errors;
        this.rows = new KeyedRows(sink, errors);
    }

    static void read(TextFile file, InputFormat format, RowSink sink) throws IOException {
        try (JsonParser json = JSON.createParser(file.open())) {
            JsonRows reader = new JsonRows(json, file.errors(), sink);
            try {
                reader.document(format);
            } catch (StreamConstraintsException e) {
                throw reader.tooLarge();
            } catch (JsonProcessingException e) {
                throw reader.invalid("it is not valid " + format + ": " + Json.plainWords(e)
                        + ". Mend the file, or state its format.");
            }
        }
    }

    private void document(InputFormat format) throws IOException {
        if (json.nextToken() == null) {
            throw errors.invalid("cannot be read: the file is empty. It needs at least one object, or [].");
        }
        if (format == InputFormat.NDJSON) {
            do {
                row("State format: json for an array of objects.");
            } while (json.nextToken() != null);
            return;
        }
        String shapes = "Send an array of objects, or one object.";
        if (json.currentToken() == JsonToken.START_ARRAY) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                row(shapes);
            }
        } else {
            row(shapes);
        }
        if (json.nextToken() != null) {
            throw invalid("there is more after the first JSON value. State format: ndjson for an object a line.");
        }
    }

    private void row(String cure) throws IOException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw invalid("a row is not an object. " + cure);
        }
        rowStart = json.currentTokenLocation().getCharOffset();
        while (json.nextToken() != JsonToken.END_OBJECT) {
            String name = json.currentName();
            long line = json.currentTokenLocation().getLineNr();
            rows.put(name, cell(json.nextToken()), line);
            requireBounded();
        }
        rows.endRow();
    }

    private @Nullable Cell cell(JsonToken token) throws IOException {
        return switch (token) {
            case VALUE_NULL -> null;
            case VALUE_TRUE, VALUE_FALSE -> new Cell(Cell.Kind.BOOLEAN, json.getText());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Cell(Cell.Kind.NUMBER, json.getText());
            case START_OBJECT, START_ARRAY -> new Cell(Cell.Kind.JSON, nested());
            default -> new Cell(Cell.Kind.STRING, json.getText());
        };
    }

    /** The value without white space, which is not data. */
    private String nested() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            int depth = 0;
            do {
                JsonToken token = depth == 0 ? json.currentToken() : json.nextToken();
                if (token.isNumeric()) {
                    copy.writeNumber(json.getText());
                } else {
                    copy.copyCurrentEvent(json);
                }
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                requireBounded();
            } while (depth > 0);
        }
        return text.toString();
    }

    private void requireBounded() {
        if (json.currentLocation().getCharOffset() - rowStart > Line.MAX_CHARACTERS) {
            throw tooLarge();
        }
    }

    private TransformException tooLarge() {
        return invalid(
                "the row passes a ceiling: " + Line.MAX_CHARACTERS + " characters, " + MAX_DEPTH
                        + " levels of nesting or 1,000 digits in a number. Send the rows as the top-level array, or as NDJSON.");
    }

    private TransformException invalid(String cause) {
        return errors.invalidAt(json.currentLocation().getLineNr(), cause);
    }
}
