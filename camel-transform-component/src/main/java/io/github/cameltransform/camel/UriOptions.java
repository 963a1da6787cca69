package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.camel.util.StringHelper;
import org.apache.camel.util.URISupport;
import org.apache.camel.util.UnsafeUriCharactersEncoder;

/**
 * The options of a URI as Camel reads them, but with each RAW(…) value as it was written. Camel's normalization
 * protects such a value only up to its first closing bracket, and decodes the rest.
 *
 * @param uri the normalized URI, with a hash of the written one if they differ in meaning
 * @param restored whether they do
 */
record UriOptions(String uri, Map<String, Object> values, boolean restored) {
    private static final String QUERY = "query";
    private static final Pattern RAW = Pattern.compile("(?s)RAW(\\(.*\\)|\\{.*})");

    static UriOptions of(String writtenUri) throws URISyntaxException {
        String normalized = UnsafeUriCharactersEncoder.encode(URISupport.normalizeUri(writtenUri));
        Map<String, Object> decoded = URISupport.parseParameters(new URI(normalized));
        Map<String, Object> values = new LinkedHashMap<>(decoded);
        URISupport.parseQuery(StringHelper.after(writtenUri, "?", ""), true).forEach((name, value) -> {
            if (value instanceof String written) {
                boolean raw = !withoutRaw(written).equals(written);
                if (raw) {
                    values.put(name, written);
                }
                if (name.equalsIgnoreCase(QUERY)) {
                    QueryInUri.requireUnambiguous(written, raw);
                    QueryInUri.requireNoJoinedLines(withoutRaw(String.valueOf(values.get(name))));
                }
            }
        });
        boolean restored = !withoutRaw(values).equals(withoutRaw(decoded));
        return new UriOptions(
                restored ? normalized + "&hash=" + UUID.nameUUIDFromBytes(writtenUri.getBytes(UTF_8)) : normalized,
                values,
                restored);
    }

    private static String withoutRaw(String value) {
        return RAW.matcher(value).matches() ? value.substring("RAW(".length(), value.length() - 1) : value;
    }

    private static Map<String, Object> withoutRaw(Map<String, Object> options) {
        Map<String, Object> copy = new LinkedHashMap<>(options);
        URISupport.resolveRawParameterValues(copy);
        return copy;
    }
}
