package io.github.cameltransform.camel;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.TransformException;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultProducer;

/** What every operation shares: the typed error exchange. */
abstract class TransformProducer extends DefaultProducer {
    private final TransformEndpoint endpoint;

    TransformProducer(TransformEndpoint endpoint) {
        super(endpoint);
        this.endpoint = endpoint;
    }

    /** Puts the result on the exchange, or throws a {@link TransformException} and leaves the body alone. */
    abstract void perform(TransformEngine engine, Exchange exchange);

    @Override
    public TransformEndpoint getEndpoint() {
        return endpoint;
    }

    @Override
    public final void process(Exchange exchange) {
        Message message = exchange.getMessage();
        Replies.clear(message);
        try {
            perform(endpoint.engine(), exchange);
        } catch (TransformException failure) {
            Replies.describe(failure.error(), message);
            if (endpoint.getConfiguration().isThrowExceptionOnFailure()
                    || failure.error().retryable()) {
                throw failure;
            }
            Replies.json(failure.error(), message);
        }
    }
}
