package io.github.cameltransform.internal.format.csv;

import static io.github.cameltransform.internal.support.Quote.literal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.spi.CsvSpelling;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes CSV as a table's {@code csv} member spells it. */
public final class SpelledCsvWriter extends CsvTableWriter {
    private final CsvSpelling spelling;

    public SpelledCsvWriter(CsvSpelling spelling) {
        this.spelling = spelling;
    }

    @Override
    public char decimalSeparator() {
        return spelling.decimalSeparator();
    }

    @Override
    public Charset charset() {
        return spelling.encoding();
    }

    @Override
    public String copyOptions(ArrayNode units) {
        return "format csv, header " + spelling.header() + ", delim " + literal(String.valueOf(spelling.delimiter()))
                + ", new_line " + literal(spelling.crlf() ? "\r\n" : "\n");
    }

    @Override
    public boolean isLossless(List<? extends Column> columns, boolean spreadsheetSafe) {
        return false;
    }

    @Override
    public Path finish(
            Path copied,
            String table,
            List<? extends Column> columns,
            long rowCount,
            Sandbox sandbox,
            Workspace workspace)
            throws IOException {
        if (charset().equals(UTF_8) && !spelling.bom()) {
            return copied;
        }
        Path encoded = sandbox.file(copied.getFileName() + "-text");
        try (Reader text = new InputStreamReader(workspace.watched(Files.newInputStream(copied)), UTF_8);
                Writer out = new OutputStreamWriter(
                        Files.newOutputStream(encoded), charset().newEncoder())) {
            // Some encoders write a mark of their own.
            if (spelling.bom()
                    && !new String("a".getBytes(charset()), ISO_8859_1).matches("(\u00FE\u00FF|\u00FF\u00FE).*")) {
                out.write('\uFEFF');
            }
            text.transferTo(out);
        } catch (CharacterCodingException e) {
            throw unwritable(copied, table);
        }
        Files.delete(copied);
        return encoded;
    }

    private TransformException unwritable(Path copied, String table) throws IOException {
        CharsetEncoder encoder = charset().newEncoder();
        try (LineNumberReader lines = new LineNumberReader(Files.newBufferedReader(copied))) {
            String character = lines.lines()
                    .filter(line -> !encoder.canEncode(line))
                    .findFirst()
                    .orElseThrow()
                    .codePoints()
                    .mapToObj(Character::toString)
                    .filter(each -> !encoder.canEncode(each))
                    .findFirst()
                    .orElseThrow();
            return ErrorCode.RUN_EXECUTION_FAILED
                    .error(
                            "CONVERSION_ERROR: line %d of table %s holds %s (U+%04X), which %s lacks. Replace it in a step, or set the table's csv.encoding to UTF-8."
                                    .formatted(
                                            lines.getLineNumber(),
                                            table,
                                            character,
                                            character.codePointAt(0),
                                            charset()))
                    .withReason("CONVERSION_ERROR")
                    .exception();
        }
    }
}
