package io.github.cameltransform.internal.format.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the first bytes of a document say of its encoding. */
final class XmlEncoding {
    private static final int PEEKED_BYTES = 1024;
    private static final Pattern DECLARED =
            Pattern.compile("\\s*+<\\?xml\\s[^>]*?encoding\\s*+=\\s*+[\"']([^\"'>]++)[\"']");

    /** A byte-order mark, or else the first {@code <}, with each byte as a character. */
    private record Mark(String bytes, String charset) {}

    private static final List<Mark> MARKS = List.of(
            new Mark("\u00EF\u00BB\u00BF", "UTF-8"),
            new Mark("\u00FF\u00FE\0\0", "UTF-32LE"),
            new Mark("\0\0\u00FE\u00FF", "UTF-32BE"),
            new Mark("\u00FF\u00FE", "UTF-16LE"),
            new Mark("\u00FE\u00FF", "UTF-16BE"),
            new Mark("<\0\0\0", "UTF-32LE"),
            new Mark("\0\0\0<", "UTF-32BE"),
            new Mark("<\0", "UTF-16LE"),
            new Mark("\0<", "UTF-16BE"));

    private XmlEncoding() {}

    static Charset of(SourceFile file) throws IOException {
        if (file.readAs().decoded()) {
            return file.readAs().charset();
        }
        String start;
        try (InputStream bytes = file.bytes().open()) {
            start = new String(bytes.readNBytes(PEEKED_BYTES), ISO_8859_1);
        }
        // An editor that saves in another encoding writes its mark, and leaves the declaration as it was.
        return marked(start)
                .or(XmlOptions.in(file.options())::statedEncoding)
                .or(() -> declared(start, file.errors()))
                .orElse(file.readAs().charset());
    }

    static Optional<Charset> marked(String start) {
        return MARKS.stream()
                .filter(mark -> start.startsWith(mark.bytes()))
                .findFirst()
                .map(mark -> Charset.forName(mark.charset()));
    }

    private static Optional<Charset> declared(String start, SourceErrors errors) {
        Matcher declaration = DECLARED.matcher(start);
        // One that could be read a byte to a character is not in UTF-16, although .NET's StringWriter says so.
        if (!declaration.lookingAt() || declaration.group(1).matches("(?i)utf-?(16|32).*|unicode")) {
            return Optional.empty();
        }
        try {
            return Optional.of(Charset.forName(declaration.group(1)));
        } catch (IllegalArgumentException e) {
            throw errors.invalidAt(
                    1,
                    "it declares the encoding " + declaration.group(1)
                            + ", which Java does not know. State one that it knows as xml.encoding, such as windows-1252.");
        }
    }
}
