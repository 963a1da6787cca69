package io.github.cameltransform.camel;

import java.util.concurrent.CompletableFuture;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.support.SynchronizationAdapter;

/**
 * Finds out whether an exchange has really succeeded. The end of its route is not enough, since {@code seda:} hands the
 * completion over to a copy that is still to be routed. Nor is the completion, since the route may fail after that.
 */
final class Delivery extends SynchronizationAdapter {
    private final CompletableFuture<Boolean> completed = new CompletableFuture<>();

    private Delivery() {}

    /** Routes the exchange, and runs {@code release} once the route has let go of it. */
    static CompletableFuture<Boolean> of(Exchange exchange, AsyncProcessor route, Runnable release) {
        Delivery delivery = new Delivery();
        exchange.getExchangeExtension().addOnCompletion(delivery);
        CompletableFuture<Boolean> routed = new CompletableFuture<>();
        route.process(exchange, synchronously -> {
            routed.complete(succeeded(exchange));
            release.run();
        });
        return routed.thenCompose(success -> success ? delivery.completed : routed);
    }

    @Override
    public void onDone(Exchange exchange) {
        completed.complete(succeeded(exchange));
    }

    private static boolean succeeded(Exchange exchange) {
        return !exchange.isFailed() && !exchange.isRollbackOnly() && !exchange.isRollbackOnlyLast();
    }
}
