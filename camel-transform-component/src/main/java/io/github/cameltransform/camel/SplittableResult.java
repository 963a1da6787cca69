package io.github.cameltransform.camel;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import io.github.cameltransform.api.RunResult;
import io.github.cameltransform.api.Table;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultMessage;
import org.jspecify.annotations.Nullable;

/** A run's tables as a body. The splitter iterates over it, and gives each message an exchange of its own. */
final class SplittableResult implements RunResult, Iterable<Message> {
    private final RunResult result;
    private final CamelContext context;
    private final WeakReference<Exchange> origin;
    private final String originId;
    private final Map<String, Object> headersOfReply;

    SplittableResult(RunResult result, Message reply) {
        Exchange exchange = requireNonNull(reply.getExchange());
        this.result = result;
        this.context = exchange.getContext();
        this.origin = new WeakReference<>(exchange);
        this.originId = exchange.getExchangeId();
        this.headersOfReply = Collections.unmodifiableMap(new LinkedHashMap<>(reply.getHeaders()));
    }

    @Override
    public List<String> tableNames() {
        return result.tableNames();
    }

    @Override
    public Table table(String name) {
        return result.table(name);
    }

    @Override
    public List<Table> tables() {
        return result.tables();
    }

    @Override
    public Optional<Table> single() {
        return result.single();
    }

    @Override
    public Iterator<Message> iterator() {
        return tables().stream().<Message>map(Part::new).iterator();
    }

    @Override
    public String toString() {
        return result.toString();
    }

    @JsonValue
    Map<String, Table> byName() {
        Map<String, Table> tables = new LinkedHashMap<>();
        tableNames().forEach(name -> tables.put(name, table(name)));
        return tables;
    }

    // Camel does not show a part the message that it splits. If that is a copy of ours, as past seda, ours may be in
    // use on another thread.
    private Map<String, Object> headersOfParent(Exchange part) {
        Exchange parent = origin.get();
        return parent != null
                        && originId.equals(part.getProperty(ExchangePropertyKey.CORRELATION_ID))
                        && originId.equals(parent.getExchangeId())
                ? parent.getMessage().getHeaders()
                : headersOfReply;
    }

    /** It takes its headers when the splitter attaches it to an exchange. */
    private final class Part extends DefaultMessage {
        private @Nullable Table undescribed;

        Part(Table table) {
            super(context);
            setBody(table);
            undescribed = table;
        }

        @Override
        public void setExchange(@Nullable Exchange exchange) {
            super.setExchange(exchange);
            Table table = undescribed;
            if (exchange != null && table != null) {
                undescribed = null;
                getHeaders().putAll(headersOfParent(exchange));
                Replies.table(table, this);
            }
        }
    }
}
