package io.github.cameltransform.internal.format.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.DraftedOptions;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** XML, whose elements at one path are the rows. */
public final class XmlFormat implements RowFormat {
    private static final int PEEKED_BYTES = 8 << 10;
    private static final Pattern MARKUP =
            Pattern.compile("\\uFEFF?\\s*+<(?![\\w ]*+>[,;|])(?![\\w ]*+>\t(?:<[\\w ]*+>\t?)++[\r\n]++[^<\\s])");

    @Override
    public Signature signature() {
        return new Signature(List.of("xml"), List.of(), ".*[/+]xml");
    }

    @Override
    public ValueTypes valueTypes() {
        return ValueTypes.NONE;
    }

    @Override
    public Optional<FormatOptions.Reader> optionsReader() {
        return Optional.of((member, typed) -> XmlOptions.read(member));
    }

    @Override
    public List<String> draftOptions() {
        return List.of("xml.records", "xml.carry", "xml.allow_empty", "xml.encoding");
    }

    @Override
    public RowReader open(SourceFile file, ObjectNode firstPage) {
        requireParser(file);
        return sink -> new XmlPages(List.of(file)).open(file, firstPage).read(sink);
    }

    @Override
    public Pages pages(List<SourceFile> files) {
        requireParser(files.get(0));
        return new XmlPages(files);
    }

    @Override
    public Guess guess(SourceFile file, ObjectNode stated) throws IOException {
        requireParser(file);
        return XmlCensus.of(file)
                .guess(XmlOptions.in(file.options()), stated.path("xml").has("carry"));
    }

    @Override
    public DraftedOptions draft(ObjectNode dialect, FormatOptions options) {
        XmlOptions xml = XmlOptions.in(options);
        return new DraftedOptions(
                "xml",
                Json.object(),
                xml.statesRecords() ? "the elements at " + xml.recordsPath() : "all",
                List.of(),
                Optional.empty());
    }

    public static boolean isStatedIn(FormatOptions options) {
        return options.find(XmlOptions.class).isPresent();
    }

    /** Whether the bytes, or those in their gzip, start as XML does. A header such as {@code <date>,<close>} does not. */
    public static boolean startsWithMarkup(StoredFile file) {
        try {
            byte[] start = file.peek(PEEKED_BYTES);
            return MARKUP.matcher(new String(
                            start,
                            XmlEncoding.marked(new String(start, ISO_8859_1)).orElse(ISO_8859_1)))
                    .lookingAt();
        } catch (IOException e) {
            // Every reader reports that in the same words.
            return true;
        }
    }

    private static void requireParser(SourceFile file) {
        try {
            Class.forName("com.ctc.wstx.stax.WstxInputFactory");
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            throw file.errors()
                    .invalid(
                            "is XML, which needs com.fasterxml.woodstox:woodstox-core. Add that to the application's dependencies.");
        }
    }

    /** One row that repeats an element, or gives it parts, makes it a list or an object in all. The others still hold one value. */
    public static @Nullable Cell asScalar(Cell nested) {
        JsonNode value = Json.parse(nested.text());
        while (value.size() == 1 && (value.isArray() || value.has("text"))) {
            value = value.iterator().next();
        }
        if (value.isNull() || (value.isContainerNode() && value.isEmpty())) {
            return null;
        }
        return value.isTextual() ? new Cell(Cell.Kind.UNTYPED, value.asText()) : nested;
    }
}
