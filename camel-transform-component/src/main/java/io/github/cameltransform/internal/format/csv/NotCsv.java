package io.github.cameltransform.internal.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.StoredFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Tells from a file's first bytes that it is no CSV. Nearly any text would pass as a table of one column. */
public final class NotCsv {

    private static final int PEEKED_BYTES = 8 << 10;

    /** In UTF-8, UTF-16 and UTF-32, as ISO-8859-1 shows them once the NULs are gone. */
    private static final Pattern BYTE_ORDER_MARK = Pattern.compile("^(ï»¿|ÿþ|þÿ)");

    private static final Pattern PROLOG = Pattern.compile("(?s)(?:\\s++|<\\?.*?\\?>|<!--.*?-->)*+");
    private static final Pattern HTML =
            Pattern.compile("(?i)<(?:!doctype\\s+html|html|head|body|script|h1)[\\s>](?![,;|])");

    /** A header such as {@code <TICKER>,<DATE>} is not one. */
    private static final Pattern ELEMENT = Pattern.compile(
            "<(?:!DOCTYPE\\s|([^\\s<>/=!?\\d,;|][^\\s<>/=,;|]*+)(?:\\s++[^\\s<>=]++\\s*+=\\s*+[\"']|\\s*+/>|\\s*+>(?: *+[\\r\\n]\\s*+<| *+<|[^<]*+</\\1>)))");

    private static final Pattern BRACKETED_NAME = Pattern.compile("<[^<>=?!]*+>[,;|\\t]");
    private static final String XML_DECLARATION_IN_EBCDIC = "Lo§\u0094";

    private final String start;
    private final SourceErrors errors;

    private NotCsv(String start, SourceErrors errors) {
        this.start = start;
        this.errors = errors;
    }

    /** Looks inside gzip. */
    public static NotCsv of(StoredFile file) {
        try (InputStream raw = new BufferedInputStream(file.open())) {
            raw.mark(2);
            boolean gzip = raw.read() + (raw.read() << 8) == GZIPInputStream.GZIP_MAGIC;
            raw.reset();
            try (InputStream bytes = gzip ? new GZIPInputStream(raw) : raw) {
                String text = new String(bytes.readNBytes(PEEKED_BYTES), ISO_8859_1).replace("\0", "");
                return new NotCsv(BYTE_ORDER_MARK.matcher(text).replaceFirst("").stripLeading(), file.errors());
            }
        } catch (IOException leftToItsReader) {
            return new NotCsv("", file.errors());
        }
    }

    /** Whether a file that is named as XML is so, be it broken or empty. */
    public boolean mayBeXml() {
        return start.isEmpty()
                || start.contains("<?xml")
                || start.startsWith(XML_DECLARATION_IN_EBCDIC)
                || (start.startsWith("<") && !BRACKETED_NAME.matcher(start).lookingAt());
    }

    /** Refuses PDF, zip, HTML and XML by their names. {@link JsonAsCsv} does so for JSON. */
    public void refuse() {
        Matcher prolog = PROLOG.matcher(start);
        String body = prolog.lookingAt() ? start.substring(prolog.end()) : start;
        if (start.startsWith("%PDF-")) {
            throw errors.invalid(
                    "is a PDF document, which cannot be read as a table. Ask its sender for the data itself.");
        } else if (start.startsWith("PK\3\4")) {
            throw errors.invalid("is a zip inside another packing. Unpack the outer one first.");
        } else if (HTML.matcher(body).lookingAt()) {
            throw errors.invalid(
                    "is an HTML page, such as a server sends for an error or a sign-in. Check how it was fetched.");
        } else if (start.startsWith("<?xml") || ELEMENT.matcher(body).lookingAt()) {
            throw errors.invalid(
                    "is XML, but is read as CSV. State its format as xml (format in a recipe, inputFormat on an"
                            + " endpoint, --input-format for the query command), or end its file name in .xml.");
        }
    }
}
