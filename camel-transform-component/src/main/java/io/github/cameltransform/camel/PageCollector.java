package io.github.cameltransform.camel;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.io.IoFailures;
import io.github.cameltransform.internal.io.LockedFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.function.Function;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.Message;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates messages into the data of a {@code kind: collection} source, a page for each, with its URL and time. The
 * pages are spooled to scratch space. It serves {@code aggregate}, {@code split} and {@code enrich}. The result has the
 * latest page's headers, so that a loop can follow a link to the next.
 */
public final class PageCollector implements AggregationStrategy {
    private volatile @Nullable String url;
    private volatile @Nullable String fetchedAt;

    /** A Simple expression. By default the header CamelHttpUri or CamelHttpUrl with CamelHttpQuery, less passwords. */
    public void setUrl(String simple) {
        url = simple;
    }

    /** A Simple expression for a time such as {@code 2024-03-01T10:00:00Z}. By default, when the page is collected. */
    public void setFetchedAt(String simple) {
        fetchedAt = simple;
    }

    @Override
    public @Nullable Exchange aggregate(@Nullable Exchange group, @Nullable Exchange next) {
        if (next == null || (group != null && group.getException() != null)) {
            return group;
        }
        Exchange result = group == null ? next : group;
        // A split reports only what its strategy passes on, and a table must not quietly lack a page.
        if (next.getException() != null) {
            result.setException(next.getException());
            return result;
        }
        CollectedPages pages = group != null && group.getMessage().getBody() instanceof CollectedPages earlier
                ? earlier
                : CollectedPages.NONE;
        Object body = next.getMessage().getBody();
        Message message = result.getMessage();
        message.setBody(body == null ? pages : with(pages, body, next));
        if (group != null) {
            message.getHeaders().putAll(next.getMessage().getHeaders());
        }
        StreamRecorder.BODY_HEADERS.forEach(message::removeHeader);
        message.removeHeader(Exchange.CONTENT_TYPE);
        result.removeProperty(Exchange.CHARSET_NAME);
        return result;
    }

    private CollectedPages with(CollectedPages pages, Object body, Exchange exchange) {
        SourceData data = ExchangeData.body(body, exchange);
        if (data.path().isEmpty() && data.opener().isEmpty()) {
            throw refusal("its body is a " + body.getClass().getName()
                    + ". Collect files, bytes or text, before they are unmarshalled.");
        }
        Optional<String> name = data.path().isEmpty()
                ? data.fileName()
                : DataHints.ofFile(body, "getFileName")
                        .or(() -> data.path().map(Path::getFileName).map(Path::toString));
        Instant time = timeOf(exchange);
        Optional<String> address = url == null ? httpUrl(exchange.getMessage()) : evaluate(url, exchange);
        try (InputStream bytes = data.path().isPresent()
                ? LockedFiles.open(data.path().get())
                : data.opener().orElseThrow().open()) {
            return pages.with(
                    bytes,
                    copy -> {
                        SourceData page =
                                (data.isText() ? SourceData.text(copy) : SourceData.stream(copy)).withFetchedAt(time);
                        page = name.map(page::withFileName).orElse(page);
                        page = data.contentType().map(page::withContentType).orElse(page);
                        page = data.charset().map(page::withCharset).orElse(page);
                        return address.map(page::withUrl).orElse(page);
                    },
                    StreamRecorder.scratchDirectory(exchange));
        } catch (IOException e) {
            throw refusal(IoFailures.describe(e) + ". Fetch it again.");
        }
    }

    private Instant timeOf(Exchange exchange) {
        try {
            return Optional.ofNullable(fetchedAt)
                    .flatMap(simple -> evaluate(simple, exchange))
                    .map(Instant::parse)
                    .orElseGet(Instant::now);
        } catch (DateTimeParseException e) {
            throw refusal("fetchedAt gives " + e.getParsedString() + ". Make it a time such as 2024-03-01T10:00:00Z.");
        }
    }

    private static Optional<String> httpUrl(Message message) {
        Function<String, Optional<String>> header = name -> Optional.ofNullable(message.getHeader(name, String.class));
        // From a consumer, CamelHttpUri is only the path.
        return header.apply(Exchange.HTTP_URI)
                .filter(uri -> uri.contains("://"))
                .or(() -> header.apply(Exchange.HTTP_URL))
                .map(uri -> header.apply(Exchange.HTTP_QUERY)
                        .filter(query -> !query.isEmpty())
                        .map(query -> uri.replaceFirst("\\?.*", "") + "?" + query)
                        .orElse(uri))
                .map(URISupport::sanitizeUri);
    }

    private static Optional<String> evaluate(String simple, Exchange exchange) {
        Expression expression = exchange.getContext().resolveLanguage("simple").createExpression(simple);
        expression.init(exchange.getContext());
        return Optional.ofNullable(expression.evaluate(exchange, String.class));
    }

    private static TransformException refusal(String cause) {
        return ErrorCode.TRANSFORM_SOURCE_INVALID
                .error("a page was not collected: " + cause)
                .exception();
    }
}
