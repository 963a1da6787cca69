package io.github.cameltransform.internal.format.xlsx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.cameltransform.api.TransformException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Takes a part's items, which are its rows or its shared strings, straight from the bytes while they are spelled as spreadsheet
 * programs spell them. That is several times as fast as an XML parser. It refuses nothing: at the first item with anything
 * else in it, it gives up, and {@link #rest} hands the part to the parser, without the items that were taken.
 */
final class PlainXml {
    /** A longer item may not lie whole in the buffer, and is then left to the parser. */
    private static final int LONGEST_ITEM = 64 << 10;

    private static final int MOST_ATTRIBUTES = 16;
    private static final Pattern REFERENCE =
            Pattern.compile("&(?:(amp|lt|gt|quot|apos);|#(\\d{1,7});|#x(\\p{XDigit}{1,6});)?");
    private static final Map<String, String> ENTITIES =
            Map.of("amp", "&", "lt", "<", "gt", ">", "quot", "\"", "apos", "'");
    private static final Tag TEXT = new Tag("t", "xml:space");

    /** An element, with the attributes that it may have. They are asked for by their places here. */
    static final class Tag {
        private final byte[] start;
        private final byte[] end;
        private final byte[][] attributes;

        Tag(String name, String... attributes) {
            start = ("<" + name).getBytes(US_ASCII);
            end = ("</" + name + ">").getBytes(US_ASCII);
            this.attributes = Stream.of(attributes)
                    .map(attribute -> (" " + attribute + "=\"").getBytes(US_ASCII))
                    .toArray(byte[][]::new);
        }
    }

    private final String part;
    private final InputStream bytes;
    private final XlsxArchive archive;
    /** A zero follows what has been read. Nothing matches it, so no loop needs another bound. */
    private final byte[] buffer = new byte[4 * LONGEST_ITEM + 1];

    private final int[] valueStarts = new int[MOST_ATTRIBUTES];
    private final String head;
    private int limit;
    private int itemStart;
    private int position;
    private int attributesFound;
    private boolean empty;
    private boolean gaveUp;
    private boolean drained;

    /**
     * @param item the name of the items
     * @param parents the names of the elements around them, from the root
     */
    PlainXml(XlsxArchive archive, String part, String item, List<String> parents) throws IOException {
        this.archive = archive;
        this.part = part;
        bytes = archive.bytes(part);
        fill();
        String start = new String(buffer, 0, limit, ISO_8859_1);
        head = start.substring(0, Math.max(0, start.indexOf("<" + item)));
        itemStart = head.length();
        position = itemStart;
        if (!endsInside(parents)) {
            giveUp();
        }
    }

    /** Whether the part binds this namespace prefix before its items. */
    boolean declares(String prefix) {
        return head.contains("xmlns:" + prefix + "=");
    }

    /** Moves past the start tag of the next item, or gives up. */
    boolean startItem(Tag tag) throws IOException {
        if (gaveUp) {
            return false;
        }
        itemStart = position;
        if (limit - position < LONGEST_ITEM && !drained) {
            fill();
        }
        if (!start(tag)) {
            giveUp();
        }
        return !gaveUp;
    }

    /** Moves past the start tag, if it comes next. */
    boolean start(Tag tag) {
        skipSpace();
        int before = position;
        if (!skip(tag.start)) {
            return false;
        }
        attributesFound = 0;
        for (int i = 0; buffer[position] == ' ' && i < tag.attributes.length; i++) {
            if ((attributesFound & 1 << i) == 0 && skip(tag.attributes[i])) {
                attributesFound |= 1 << i;
                valueStarts[i] = position;
                skipValue();
                i = -1;
            }
        }
        skipSpace();
        empty = buffer[position] == '/';
        position += empty ? 1 : 0;
        if (buffer[position] == '>') {
            position++;
            return true;
        }
        position = gaveUp ? limit : before;
        return false;
    }

    /** Whether the latest start tag was also its element's end. */
    boolean isEmpty() {
        return empty;
    }

    /** Moves past the end tag, or gives up. */
    void end(Tag tag) {
        skipSpace();
        if (!skip(tag.end)) {
            giveUp();
        }
    }

    /** If so, nothing that was read of the current item counts. */
    boolean gaveUp() {
        return gaveUp;
    }

    /** An attribute of the latest start tag, as a number. */
    int number(int attribute, int ifAbsent) {
        return has(attribute) ? digits(valueStarts[attribute]) : ifAbsent;
    }

    /** The column of an attribute such as {@code AB12}. */
    int column(int attribute, int ifAbsent) {
        if (!has(attribute)) {
            return ifAbsent;
        }
        int column = 0;
        int at = valueStarts[attribute];
        for (int end = at + 3; at < end && buffer[at] >= 'A' && buffer[at] <= 'Z'; at++) {
            column = column * 26 + buffer[at] - 'A' + 1;
        }
        digits(at);
        return column;
    }

    /** An attribute that is one of these words; empty if it is absent. */
    String word(int attribute, List<String> words) {
        if (!has(attribute)) {
            return "";
        }
        int start = valueStarts[attribute];
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            int length = 0;
            while (length < word.length() && buffer[start + length] == word.charAt(length)) {
                length++;
            }
            if (length == word.length() && buffer[start + length] == '"') {
                return word;
            }
        }
        giveUp();
        return "";
    }

    /** The text of the element that has just started. Moves past its end. */
    String text(Tag tag) {
        if (empty) {
            return "";
        }
        int start = position;
        int at = start;
        boolean literal = true;
        for (byte b = buffer[at]; b != '<' && b != 0; b = buffer[++at]) {
            literal &= b >= ' ' && b != '&' && b != '>' && b != '_';
        }
        position = at;
        String text = new String(buffer, start, at - start, literal ? ISO_8859_1 : UTF_8);
        end(tag);
        return literal ? text : XlsxPart.unescape(parsed(text));
    }

    /** The text of the string item that has just started, if it has no runs. Moves past its end. */
    String stringItem(Tag tag) {
        if (empty) {
            return "";
        }
        String text = start(TEXT) ? text(TEXT) : "";
        end(tag);
        return text;
    }

    /** The part for the parser, once this has given up. It goes on with the item that was not plain. */
    XlsxPart rest() throws IOException {
        return new XlsxPart(
                part,
                new SequenceInputStream(Collections.enumeration(List.of(
                        new ByteArrayInputStream(head.getBytes(ISO_8859_1)),
                        new ByteArrayInputStream(buffer, itemStart, limit - itemStart),
                        bytes))),
                archive);
    }

    /** Skips to the end, which is where the checksum is checked. */
    void finish() throws IOException {
        bytes.transferTo(OutputStream.nullOutputStream());
    }

    /** The parser vouches for the head: closed there, it must be a whole XML 1.0 document that ends in the first such parent. */
    private boolean endsInside(List<String> parents) throws IOException {
        String closed =
                head + parents.stream().map(name -> "</" + name + ">").reduce("", (inner, outer) -> outer + inner);
        try {
            XlsxPart xml = new XlsxPart(part, new ByteArrayInputStream(closed.getBytes(ISO_8859_1)), archive);
            for (int depth = 1; depth < parents.size(); depth++) {
                if (!xml.nextChild(depth, parents.get(depth))) {
                    return false;
                }
            }
            return xml.isXml10() && !xml.nextChild(parents.size()) && !xml.nextChild(1);
        } catch (TransformException leftToTheParser) {
            return false;
        }
    }

    /** As an XML parser gives it: with its line ends made alike and its references replaced. */
    private String parsed(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            // The replacement character may stand for bytes that are not UTF-8.
            if (c < ' ' ? !isLegal(c) : c >= '\uFFFD' || (c == ']' && text.startsWith("]]>", i))) {
                giveUp();
            }
        }
        String lines =
                text.indexOf('\r') < 0 ? text : text.replace("\r\n", "\n").replace('\r', '\n');
        return lines.indexOf('&') < 0
                ? lines
                : REFERENCE.matcher(lines).replaceAll(found -> Matcher.quoteReplacement(referredTo(found)));
    }

    private String referredTo(MatchResult reference) {
        if (reference.group(1) != null) {
            return requireNonNull(ENTITIES.get(reference.group(1)));
        }
        int code = reference.group(2) != null
                ? Integer.parseInt(reference.group(2))
                : reference.group(3) != null ? Integer.parseInt(reference.group(3), 16) : 0;
        if (!isLegal(code)) {
            giveUp();
            return "";
        }
        return Character.toString(code);
    }

    private static boolean isLegal(int code) {
        return code < ' '
                ? code == '\t' || code == '\n' || code == '\r'
                : code < 0xD800 || (code >= 0xE000 && code <= 0xFFFD) || Character.isSupplementaryCodePoint(code);
    }

    private boolean has(int attribute) {
        return !gaveUp && (attributesFound & 1 << attribute) != 0;
    }

    private int digits(int start) {
        int number = 0;
        int at = start;
        for (; at < start + 9 && buffer[at] >= '0' && buffer[at] <= '9'; at++) {
            number = number * 10 + buffer[at] - '0';
        }
        if (at == start || buffer[at] != '"') {
            giveUp();
        }
        return number;
    }

    private void skipValue() {
        int at = position;
        byte b = buffer[at];
        while (b != '"' && b >= ' ' && b != '<' && b != '&') {
            b = buffer[++at];
        }
        position = at + 1;
        if (b != '"') {
            giveUp();
        }
    }

    private boolean skip(byte[] expected) {
        int at = position;
        for (byte b : expected) {
            if (buffer[at++] != b) {
                return false;
            }
        }
        position = at;
        return true;
    }

    private void skipSpace() {
        for (byte b = buffer[position];
                b <= ' ' && (b == ' ' || b == '\n' || b == '\r' || b == '\t');
                b = buffer[position]) {
            position++;
        }
    }

    private void giveUp() {
        gaveUp = true;
        position = limit;
    }

    private void fill() throws IOException {
        int kept = limit - position;
        System.arraycopy(buffer, position, buffer, 0, kept);
        itemStart = 0;
        position = 0;
        limit = kept;
        limit += bytes.readNBytes(buffer, kept, buffer.length - 1 - kept);
        drained = limit < buffer.length - 1;
        buffer[limit] = 0;
    }
}
