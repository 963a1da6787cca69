package io.github.cameltransform.internal.format.spi;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.runtime.Workspace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;

/** A file of text in a known encoding. Bytes that are not in that encoding are an error, never a replacement character. */
public record TextFile(StoredFile bytes, Charset charset, SourceErrors errors, Workspace workspace) {
    /** The text, after its byte-order mark if it has one. */
    public BufferedReader open() throws IOException {
        BufferedReader text =
                new BufferedReader(new InputStreamReader(workspace.watched(bytes.open()), charset.newDecoder()));
        try {
            text.mark(3);
            int first = text.read();
            if (first == 'ï' && text.read() == '»' && text.read() == '¿') {
                throw errors.invalidAt(
                        1,
                        "it starts with UTF-8's byte-order mark, but its encoding is given as " + charset
                                + ". State it as UTF-8, in csv.encoding or wherever it is given.");
            }
            if (first != '\uFEFF') {
                text.reset();
            }
            return text;
        } catch (IOException | RuntimeException e) {
            text.close();
            throw e;
        }
    }

    /** The error for a failure while reading. */
    TransformException failure(IOException cause, InputFormat format) {
        if (!(cause instanceof CharacterCodingException)) {
            return errors.unreadable(cause);
        }
        return undecodable(format == InputFormat.FIXED ? "fixed.encoding" : "csv.encoding");
    }

    /** The error for bytes that are not in the encoding, which the option would state. */
    public TransformException undecodable(String option) {
        return errors.invalidAt(
                firstUndecodableLine(),
                "the bytes are not in the encoding " + charset + ". State the file's own as " + option
                        + ", such as windows-1252 or UTF-16; or its format, if it is not text.");
    }

    // The decoder works ahead of the parser, so the place is found in a pass of its own.
    private long firstUndecodableLine() {
        char marker = '\uFFFF';
        try (LineNumberReader text = new LineNumberReader(new InputStreamReader(
                workspace.watched(bytes.open()),
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(marker))))) {
            int c = text.read();
            while (c >= 0 && c != marker) {
                c = text.read();
            }
            return text.getLineNumber() + 1L;
        } catch (IOException e) {
            throw errors.unreadable(e);
        }
    }
}
