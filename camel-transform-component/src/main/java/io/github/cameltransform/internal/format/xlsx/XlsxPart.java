package io.github.cameltransform.internal.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Line;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** A cursor over one XML part, in bounded memory. It goes by local names, so strict workbooks read like any other. */
final class XlsxPart {
    private static final int MAX_DEPTH = 64;
    /** The parser gives text in pieces, but holds a whole tag, comment or CDATA section. */
    private static final int MAX_TOKEN = 1 << 20;
    /** The parser also keeps every name it has met. */
    private static final int MAX_NAMES = 4096;

    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

    private final String part;
    private final InputStream bytes;
    private final XlsxArchive archive;
    private final Set<String> names = new HashSet<>();
    private final XMLStreamReader xml;
    private final @Nullable String version;
    private int depth;
    private int tokenLength;

    /** Starts on the root element, which is at depth 1. */
    XlsxPart(String part, InputStream bytes, XlsxArchive archive) throws IOException {
        this.part = part;
        this.bytes = bytes;
        this.archive = archive;
        // The JDK's own, whichever others are on the class path: the limits here are made for how it holds its input.
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // With no DTD these count only the likes of &amp;, which a large sheet may have any number of.
        factory.setProperty("jdk.xml.totalEntitySizeLimit", "0");
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", "0");
        try {
            xml = factory.createXMLStreamReader(new FilterReader(decoded(bytes)) {
                @Override
                public int read(char[] buffer, int offset, int length) throws IOException {
                    int count = super.read(buffer, offset, length);
                    tokenLength += count;
                    if (tokenLength > MAX_TOKEN) {
                        throw archive.excessive("oversized XML markup in " + part);
                    }
                    return count;
                }
            });
        } catch (XMLStreamException e) {
            throw malformed();
        }
        version = xml.getVersion();
        while (depth == 0) {
            advance();
        }
    }

    /** Moves to the next child of the open element at this depth, or past that element's end. */
    boolean nextChild(int parentDepth) {
        while (depth >= parentDepth) {
            if (advance() == XMLStreamConstants.START_ELEMENT && depth == parentDepth + 1) {
                return true;
            }
        }
        return false;
    }

    boolean nextChild(int parentDepth, String name) {
        while (nextChild(parentDepth)) {
            if (is(name)) {
                return true;
            }
        }
        return false;
    }

    boolean isXml10() {
        return version == null || version.equals("1.0");
    }

    boolean is(String name) {
        return xml.getLocalName().equals(name);
    }

    /** Empty if there is none. */
    String attribute(String name) {
        return requireNonNullElse(xml.getAttributeValue(null, name), "");
    }

    int number(String text, int ifEmpty) {
        return text.isEmpty() ? ifEmpty : archive.index(part, text);
    }

    /** The text of this element. */
    String text(Supplier<TransformException> tooLong) {
        StringBuilder text = new StringBuilder();
        append(text, tooLong);
        return unescape(text.toString());
    }

    /** The text of this string item, plain or in runs, without its phonetic guide. */
    String richText(Supplier<TransformException> tooLong) {
        StringBuilder text = new StringBuilder();
        int item = depth;
        while (nextChild(item)) {
            if (is("t") || (is("r") && nextChild(item + 1, "t"))) {
                append(text, tooLong);
            }
        }
        return unescape(text.toString());
    }

    /** Skips to the end, which is where the checksum is checked. */
    void finish() throws IOException {
        try (bytes) {
            bytes.transferTo(OutputStream.nullOutputStream());
        }
    }

    static String unescape(String text) {
        if (!text.contains("_x")) {
            return text;
        }
        String plain = ESCAPE.matcher(text)
                .replaceAll(hex -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(hex.group(1), 16))));
        return LONE_SURROGATE.matcher(plain).replaceAll("\uFFFD");
    }

    private void append(StringBuilder text, Supplier<TransformException> tooLong) {
        int element = depth;
        while (depth >= element) {
            if (advance() == XMLStreamConstants.CHARACTERS) {
                if (text.length() + xml.getTextLength() > Line.MAX_CHARACTERS) {
                    throw tooLong.get();
                }
                text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
            }
        }
    }

    private int advance() {
        int event;
        try {
            tokenLength = 0;
            event = xml.next();
        } catch (XMLStreamException e) {
            throw malformed();
        }
        switch (event) {
            case XMLStreamConstants.START_ELEMENT -> enter();
            case XMLStreamConstants.END_ELEMENT -> depth--;
            case XMLStreamConstants.PROCESSING_INSTRUCTION -> countName(null, xml.getPITarget());
            case XMLStreamConstants.DTD -> throw archive.excessive("a DTD in " + part);
            default -> {}
        }
        return event;
    }

    private void enter() {
        if (++depth > MAX_DEPTH) {
            throw archive.excessive("XML nested more than " + MAX_DEPTH + " deep in " + part);
        }
        countName(xml.getPrefix(), xml.getLocalName());
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            countName(xml.getAttributePrefix(i), xml.getAttributeLocalName(i));
        }
        for (int i = 0; i < xml.getNamespaceCount(); i++) {
            countName(xml.getNamespacePrefix(i), requireNonNullElse(xml.getNamespaceURI(i), ""));
        }
    }

    private void countName(@Nullable String prefix, String name) {
        if (names.add(prefix == null || prefix.isEmpty() ? name : prefix + ":" + name) && names.size() > MAX_NAMES) {
            throw archive.excessive("more than " + MAX_NAMES + " different XML names in " + part);
        }
    }

    private TransformException malformed() {
        return archive.damaged(part + " is not well-formed XML");
    }

    // Left to decode for itself, the parser prints its complaints to standard error.
    private static Reader decoded(InputStream bytes) throws IOException {
        PushbackInputStream rest = new PushbackInputStream(bytes, 3);
        byte[] start = rest.readNBytes(3);
        int first = start.length == 0 ? 0 : start[0] & 0xFF;
        boolean utf8Mark = first == 0xEF;
        if (!utf8Mark) {
            rest.unread(start);
        }
        return new InputStreamReader(rest, (first >= 0xFE ? UTF_16 : UTF_8).newDecoder());
    }
}
