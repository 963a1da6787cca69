package io.github.cameltransform.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.lines.TextLines;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.RowFault;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.TextFile;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;

/** NDJSON a line at a time, so that one which does not parse can be rejected and the next one read. */
final class JsonLines {
    private JsonLines() {}

    /** Not if the first value is sound and spans lines, as in indented JSON, whose lines mean nothing by themselves. */
    static boolean hasAValueALine(TextFile file) throws IOException {
        try (JsonParser json = JsonInput.JSON.createParser(file.open())) {
            if (json.nextToken() == null) {
                return false;
            }
            int first = json.currentTokenLocation().getLineNr();
            return json.skipChildren().currentTokenLocation().getLineNr() == first;
        } catch (JsonProcessingException badFirstLine) {
            return true;
        }
    }

    static void read(TextFile file, JsonInput.ValueReader reader, RowSink sink) throws IOException {
        try (TextLines lines = new TextLines(file, Layout.defaults("json"), Long.MAX_VALUE)) {
            while (lines.nextRow()) {
                long number = lines.line();
                String line = lines.takeLine(Line.MAX_CHARACTERS + 1);
                if (line.length() > Line.MAX_CHARACTERS) {
                    throw file.errors()
                            .invalidAt(
                                    number,
                                    "under on_bad_row: reject, a line has a ceiling of " + Line.MAX_CHARACTERS
                                            + " characters. Send a row a line, or remove on_bad_row.");
                }
                boolean hasLineEnd = !lines.takeLineEnd().isEmpty();
                if (line.isBlank()) {
                    continue;
                }
                OptionalInt fault = faultIn(line);
                if (fault.isEmpty()) {
                    JsonInput.readLine(line, number, file.errors(), reader);
                } else if (number == 1 && line.indexOf('\0') >= 0) {
                    throw file.errors()
                            .invalidAt(
                                    1,
                                    "the first line holds NUL characters. State the file's encoding as csv.encoding, such as UTF-16LE.");
                } else if (!hasLineEnd) {
                    throw file.errors()
                            .invalidAt(
                                    number,
                                    "the last line is not valid JSON, and no line end follows it, so the file may be cut short."
                                            + " Send it again; or, if it is whole, end the line.");
                } else {
                    sink.reject(
                            List.of(),
                            InputRow.of(number, line),
                            RowFault.SYNTAX,
                            "The line is not valid JSON: "
                                    + (fault.getAsInt() >= line.length()
                                            ? "it ends too soon."
                                            : "look near character " + (fault.getAsInt() + 1) + "."));
                }
            }
        }
    }

    /** The offset at which it stops being JSON. It is looked for first, as half a row must not add columns. */
    private static OptionalInt faultIn(String line) throws IOException {
        try (JsonParser json = JsonInput.JSON.createParser(line)) {
            while (json.nextToken() != null) {
                json.skipChildren();
            }
            return OptionalInt.empty();
        } catch (StreamConstraintsException forTheReaderToRefuse) {
            return OptionalInt.empty();
        } catch (JsonProcessingException e) {
            return OptionalInt.of(
                    e.getLocation() == null ? 0 : (int) e.getLocation().getCharOffset());
        }
    }
}
