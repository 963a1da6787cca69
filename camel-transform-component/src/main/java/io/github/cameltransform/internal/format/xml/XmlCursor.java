package io.github.cameltransform.internal.format.xml;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.exc.WstxEOFException;
import com.ctc.wstx.stax.WstxInputFactory;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.TextFile;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/** A document's elements and text, read by Woodstox in bounded memory. No DTD is read, so none can declare an entity. */
final class XmlCursor implements AutoCloseable {
    static final int MAX_DEPTH = 500;
    private static final int MAX_NAMES = 50_000;
    private static final int MAX_NAME_CHARACTERS = 1 << 20;
    private static final XMLInputFactory FACTORY = factory();

    enum Event {
        START,
        TEXT,
        END,
        END_OF_DOCUMENT
    }

    interface Walk<T> {
        T over(XmlCursor cursor) throws IOException;
    }

    private final Input input;
    private final XMLStreamReader parser;
    private final SourceErrors errors;
    private final Set<String> names = new HashSet<>();
    private final @Nullable String[] recentNames = new String[256];
    private int nameCharacters;
    private int depth;

    private XmlCursor(Input input, SourceErrors errors) throws IOException {
        this.input = input;
        this.errors = errors;
        try {
            this.parser = FACTORY.createXMLStreamReader(input);
        } catch (XMLStreamException e) {
            throw refusal(e, 1);
        }
    }

    static <T> T walk(SourceFile file, Walk<T> walk) throws IOException {
        TextFile text = textOf(file);
        try (BufferedReader characters = text.open();
                XmlCursor cursor = new XmlCursor(new Input(characters), file.errors())) {
            return walk.over(cursor);
        } catch (CharacterCodingException e) {
            throw text.undecodable("xml.encoding");
        }
    }

    static TextFile textOf(SourceFile file) throws IOException {
        return new TextFile(file.bytes(), XmlEncoding.of(file), file.errors(), file.workspace());
    }

    private static XMLInputFactory factory() {
        XMLInputFactory factory = new WstxInputFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_COALESCING, false);
        factory.setProperty(WstxInputProperties.P_INPUT_BUFFER_LENGTH, 16 << 10);
        factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, Integer.MAX_VALUE);
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTES_PER_ELEMENT, Line.MAX_CELLS);
        return factory;
    }

    Event next() throws IOException {
        try {
            while (true) {
                input.sinceEvent = 0;
                switch (parser.next()) {
                    case XMLStreamConstants.START_ELEMENT -> {
                        enter();
                        return Event.START;
                    }
                    case XMLStreamConstants.END_ELEMENT -> {
                        depth--;
                        return Event.END;
                    }
                    case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> {
                        return Event.TEXT;
                    }
                    case XMLStreamConstants.END_DOCUMENT -> {
                        return Event.END_OF_DOCUMENT;
                    }
                    case XMLStreamConstants.PROCESSING_INSTRUCTION -> count(parser.getPITarget());
                    default -> {
                        // A comment or a DOCTYPE is not data.
                    }
                }
            }
        } catch (XMLStreamException e) {
            throw refusal(e, line());
        }
    }

    /** For the current event's name, attributes or text. */
    XMLStreamReader event() {
        return parser;
    }

    /** The number of elements that are open. */
    int depth() {
        return depth;
    }

    long line() {
        return parser.getLocation().getLineNumber() + input.linesBeforeStart;
    }

    /** In characters of the file, where the current event starts. */
    long startOffset() {
        return ((XMLStreamReader2) parser).getLocationInfo().getStartingCharOffset() + input.charactersBeforeStart;
    }

    long endOffset() throws IOException {
        try {
            return ((XMLStreamReader2) parser).getLocationInfo().getEndingCharOffset() + input.charactersBeforeStart;
        } catch (XMLStreamException e) {
            throw refusal(e, line());
        }
    }

    TransformException invalid(String cause) {
        return errors.invalidAt(line(), cause);
    }

    /** Whether the attribute only says that its element is, or is not, NULL. */
    boolean isNilMarker(int attribute) {
        return parser.getAttributeLocalName(attribute).equals("nil")
                && XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(parser.getAttributeNamespace(attribute));
    }

    private void enter() {
        if (++depth > MAX_DEPTH) {
            throw invalid(
                    "the XML passes the ceiling of " + MAX_DEPTH + " levels of nesting. Send a flatter document.");
        }
        count(parser.getLocalName());
        for (int i = parser.getAttributeCount() - 1; i >= 0; i--) {
            count(parser.getAttributeLocalName(i));
        }
        for (int i = parser.getNamespaceCount() - 1; i >= 0; i--) {
            count(Objects.toString(parser.getNamespacePrefix(i), ""));
            count(Objects.toString(parser.getNamespaceURI(i), ""));
        }
    }

    // The parser keeps every name that it has met, and many of the namespaces.
    private void count(String name) {
        int slot = name.hashCode() & (recentNames.length - 1);
        if (name.equals(recentNames[slot])) {
            return;
        }
        recentNames[slot] = name;
        if (names.add(name)) {
            nameCharacters += name.length();
            if (names.size() > MAX_NAMES || nameCharacters > MAX_NAME_CHARACTERS) {
                throw invalid("the XML passes a ceiling: " + MAX_NAMES + " different names, or " + MAX_NAME_CHARACTERS
                        + " characters in them. If its names are data, make them the values of an attribute.");
            }
        }
    }

    private TransformException refusal(XMLStreamException e, long lineOfEvent) throws IOException {
        if (e.getCause() instanceof TokenTooLong) {
            return errors.invalidAt(
                    lineOfEvent,
                    "a tag, comment or value of the XML passes the ceiling of " + Input.MAX_TOKEN
                            + " characters. Send large content apart from the table.");
        }
        if (e.getCause() instanceof IOException cause) {
            throw cause;
        }
        long line = e.getLocation() == null ? lineOfEvent : e.getLocation().getLineNumber() + input.linesBeforeStart;
        String cause =
                String.valueOf(e.getMessage()).lines().findFirst().orElse("").replaceFirst("\\.$", "");
        cause = cause.length() > 200 ? cause.substring(0, 200) + "…" : cause;
        if (e instanceof WstxEOFException) {
            return errors.invalidAt(line, "the XML is empty or cut short. Send the whole document.");
        }
        if (cause.startsWith("Undeclared general entity")) {
            return errors.invalidAt(
                    line,
                    "the XML refers to the entity "
                            + cause.substring(cause.indexOf('"') + 1).replace("\"", "")
                            + ", but no DTD is read, so only amp, lt, gt, quot and apos are known."
                            + " Write the text itself, or its number, as in &#160;.");
        }
        return errors.invalidAt(line, "it is not well-formed XML: " + cause + ". Mend the file, or state its format.");
    }

    @Override
    public void close() throws IOException {
        try {
            parser.close();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    private static final class TokenTooLong extends IOException {
        private static final long serialVersionUID = 1;
    }

    /** Woodstox holds a whole tag or comment, and has no limit for most of them. It hands text over in pieces. */
    private static final class Input extends FilterReader {
        private static final int MAX_TOKEN = 4 << 20;

        private long linesBeforeStart;
        private long charactersBeforeStart;
        private long sinceEvent;

        // Templates put blank lines above the declaration, where XML allows none.
        Input(BufferedReader text) throws IOException {
            super(text);
            int next;
            do {
                text.mark(1);
                next = text.read();
                linesBeforeStart += next == '\n' ? 1 : 0;
                charactersBeforeStart += isSpace(next) ? 1 : 0;
            } while (isSpace(next));
            text.reset();
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            if (sinceEvent > MAX_TOKEN) {
                throw new TokenTooLong();
            }
            int count = super.read(buffer, offset, length);
            sinceEvent += count;
            return count;
        }
    }

    static boolean isSpace(int c) {
        return c == ' ' || c == '\n' || c == '\t' || c == '\r';
    }
}
