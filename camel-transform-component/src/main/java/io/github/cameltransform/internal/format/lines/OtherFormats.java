package io.github.cameltransform.internal.format.lines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.StoredFile;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells from a file's first bytes that it is no table in lines. Nearly any text would pass as a table of one column. */
public final class OtherFormats {

    private static final int PEEKED_BYTES = 8 << 10;

    /** In UTF-8, UTF-16 and UTF-32, as ISO-8859-1 shows them once the NULs are gone. */
    private static final Pattern BYTE_ORDER_MARK = Pattern.compile("^(ï»¿|ÿþ|þÿ)");

    private static final Pattern PROLOG = Pattern.compile("(?s)(?:\\s++|<\\?.*?\\?>|<!--.*?-->)*+");
    private static final Pattern HTML =
            Pattern.compile("(?i)<(?:!doctype\\s+html|html|head|body|script|h1)[\\s>](?![,;|])");

    /** A header such as {@code <TICKER>,<DATE>} is not one. */
    private static final Pattern ELEMENT = Pattern.compile(
            "<(?:!DOCTYPE\\s|([^\\s<>/=!?\\d,;|][^\\s<>/=,;|]*+)(?:\\s++[^\\s<>=]++\\s*+=\\s*+[\"']|\\s*+/>|\\s*+>(?: *+[\\r\\n]\\s*+<| *+<|[^<]*+</\\1>)))");

    private OtherFormats() {}

    /** Refuses PDF, zip, HTML and XML by their names. The CSV reader does so for JSON. */
    public static void refuseAsCsv(StoredFile file) {
        refuse(file, "CSV");
    }

    public static void refuseAsFixedWidth(StoredFile file) {
        refuse(file, "fixed-width");
    }

    private static void refuse(StoredFile file, String readAs) {
        try {
            String start = new String(file.peek(PEEKED_BYTES), ISO_8859_1).replace("\0", "");
            refuse(BYTE_ORDER_MARK.matcher(start).replaceFirst("").stripLeading(), readAs, file.errors());
        } catch (IOException leftToTheReader) {
            // It reports damage in the words that it has for every file.
        }
    }

    private static void refuse(String start, String readAs, SourceErrors errors) {
        Matcher prolog = PROLOG.matcher(start);
        String body = prolog.lookingAt() ? start.substring(prolog.end()) : start;
        if (start.startsWith("%PDF-")) {
            throw errors.invalid(
                    "is a PDF document, which cannot be read as a table. Ask its sender for the data itself.");
        } else if (start.startsWith("PK\3\4")) {
            throw errors.invalid("is a zip. Name it as a recipe's source, in a file that ends in .zip.");
        } else if (HTML.matcher(body).lookingAt()) {
            throw errors.invalid(
                    "is an HTML page, such as a server sends for an error or a sign-in. Check how it was fetched.");
        } else if (start.startsWith("<?xml") || ELEMENT.matcher(body).lookingAt()) {
            throw errors.invalid("is XML, but is read as " + readAs
                    + ". State its format as xml (format in a recipe, inputFormat on an"
                    + " endpoint, --input-format for the query command), or end its file name in .xml.");
        }
    }
}
