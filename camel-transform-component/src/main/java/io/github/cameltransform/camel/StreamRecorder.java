package io.github.cameltransform.camel;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.Message;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates messages into the data of a {@code kind: stream} source, a row for each. As bytes, a recording is NDJSON.
 *
 * <p>Each setter takes a Simple expression for one column, and counts from the next start of the route.
 */
public final class StreamRecorder extends ServiceSupport implements AggregationStrategy, CamelContextAware {
    /** They describe the first message's bytes, and would have the recording's misread or misnamed. */
    static final List<String> BODY_HEADERS = List.of(
            Exchange.FILE_NAME,
            Exchange.FILE_LENGTH,
            Exchange.CHARSET_NAME,
            Exchange.CONTENT_ENCODING,
            Exchange.CONTENT_LENGTH);

    private record Started(Instant epoch, Map<StreamColumn, Expression> expressions) {}

    private final Map<StreamColumn, String> stated = new EnumMap<>(StreamColumn.class);
    private @Nullable CamelContext context;
    private volatile @Nullable Started started;

    /** By default, when the recorder started. */
    public void setEpoch(String simple) {
        stated.put(StreamColumn.EPOCH, simple);
    }

    /** By default the message id, and after a split the index of the part. */
    public void setEventId(String simple) {
        stated.put(StreamColumn.EVENT_ID, simple);
    }

    /** By default the message's timestamp, or NULL if it has none. */
    public void setEventTime(String simple) {
        stated.put(StreamColumn.EVENT_TIME, simple);
    }

    /** By default the recording has no such column. */
    public void setMember(String simple) {
        stated.put(StreamColumn.MEMBER, simple);
    }

    /** By default the body. */
    public void setMessage(String simple) {
        stated.put(StreamColumn.MESSAGE, simple);
    }

    /** By default NULL. */
    public void setMessageClass(String simple) {
        stated.put(StreamColumn.MESSAGE_CLASS, simple);
    }

    /** By default NULL. */
    public void setMessageType(String simple) {
        stated.put(StreamColumn.MESSAGE_TYPE, simple);
    }

    /** By default, when the consumer took the message. */
    public void setReceivedAt(String simple) {
        stated.put(StreamColumn.RECEIVED_AT, simple);
    }

    /** By default the message's place in its own recording, from 1. */
    public void setSequence(String simple) {
        stated.put(StreamColumn.SEQUENCE, simple);
    }

    @Override
    public void setCamelContext(CamelContext context) {
        this.context = context;
    }

    @Override
    public @Nullable CamelContext getCamelContext() {
        return context;
    }

    @Override
    protected void doStart() {
        CamelContext camel = requireNonNull(context, "A StreamRecorder needs a CamelContext");
        Map<StreamColumn, Expression> expressions = new EnumMap<>(StreamColumn.class);
        stated.forEach((column, simple) -> {
            Expression expression = camel.resolveLanguage("simple").createExpression(simple);
            expression.init(camel);
            expressions.put(column, expression);
        });
        started = new Started(Instant.now().truncatedTo(ChronoUnit.MILLIS), expressions);
    }

    @Override
    public @Nullable Exchange aggregate(@Nullable Exchange group, @Nullable Exchange next) {
        if (next == null) {
            return group;
        }
        Recording recording = group == null ? Recording.empty(scratchDirectory(next)) : recordingOf(group);
        Recording longer = recording.with(row(next, recording.size() + 1));
        Exchange result = group == null ? describedAsRecording(next) : group;
        result.getMessage().setBody(longer);
        return result;
    }

    @Override
    public void onCompletion(@Nullable Exchange group) {
        // A split of nothing completes with no exchange.
        if (group != null) {
            group.getMessage().setBody(recordingOf(group));
        }
    }

    private Map<String, @Nullable String> row(Exchange exchange, long place) {
        Started settings = requireNonNull(started, "A StreamRecorder must be started, as its route does");
        Map<String, @Nullable String> row = new LinkedHashMap<>();
        for (StreamColumn column : StreamColumn.values()) {
            Expression expression = settings.expressions().get(column);
            if (expression != null || column != StreamColumn.MEMBER) {
                Object value = expression == null
                        ? byDefault(column, exchange, settings.epoch(), place)
                        : expression.evaluate(exchange, Object.class);
                row.put(column.id(), value == null ? null : RecordedText.of(value, column, exchange));
            }
        }
        return row;
    }

    private static @Nullable Object byDefault(StreamColumn column, Exchange exchange, Instant epoch, long place) {
        Message message = exchange.getMessage();
        return switch (column) {
            case EPOCH -> epoch;
            case EVENT_ID -> eventId(exchange);
            case EVENT_TIME ->
                message.getMessageTimestamp() > 0 ? Instant.ofEpochMilli(message.getMessageTimestamp()) : null;
            case MESSAGE -> message.getBody();
            case RECEIVED_AT -> Instant.ofEpochMilli(exchange.getClock().getCreated());
            case SEQUENCE -> place;
            case MEMBER, MESSAGE_CLASS, MESSAGE_TYPE -> null;
        };
    }

    // The parts of a message with an id of its own, such as a JMS one, all have that id.
    private static @Nullable String eventId(Exchange exchange) {
        Object part = exchange.getProperty(Exchange.SPLIT_INDEX);
        return part == null ? messageId(exchange) : messageId(exchange) + "-" + part;
    }

    // A message without an id of its own goes by its exchange's, and the aggregator hands us a copy with a new one.
    private static @Nullable String messageId(Exchange copy) {
        String id = copy.getMessage().getMessageId();
        return copy.getExchangeId().equals(id) ? copy.getProperty(Exchange.CORRELATION_ID, id, String.class) : id;
    }

    private static Exchange describedAsRecording(Exchange first) {
        BODY_HEADERS.forEach(first.getMessage()::removeHeader);
        first.removeProperty(Exchange.CHARSET_NAME);
        first.getMessage().setHeader(Exchange.CONTENT_TYPE, "application/x-ndjson");
        return first;
    }

    // A persistent repository gives back the bytes that it stored.
    private static Recording recordingOf(Exchange group) {
        Object body = group.getMessage().getBody();
        if (body instanceof Recording recording) {
            return recording;
        }
        if (body instanceof byte[] stored) {
            return Recording.restored(stored, scratchDirectory(group));
        }
        throw new IllegalStateException("The group's body is not a recording. Use StreamRecorder with aggregate,"
                + " and with a repository that keeps bodies as they are.");
    }

    static Path scratchDirectory(Exchange exchange) {
        String directory = exchange.getContext().hasComponent("transform") instanceof TransformComponent component
                ? component.getScratchDirectory()
                : null;
        return Path.of(directory == null ? System.getProperty("java.io.tmpdir") : directory);
    }
}
