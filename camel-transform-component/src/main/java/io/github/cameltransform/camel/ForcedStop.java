package io.github.cameltransform.camel;

import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.StatefulService;
import org.apache.camel.spi.ShutdownStrategy;

/**
 * Whether Camel has given up waiting for an exchange. The producer's own stop is not enough to go by: Camel stops the
 * consumer first, and one such as JMS does not stop until the exchange is done.
 */
final class ForcedStop implements BooleanSupplier {
    private final StatefulService producer;
    private final Exchange exchange;
    private final ShutdownStrategy shutdown;

    /** An exchange can outlive the route that it came from, in an aggregator say. That stop is not about this run. */
    private final boolean outlivedItsRoute;

    ForcedStop(StatefulService producer, Exchange exchange) {
        this.producer = producer;
        this.exchange = exchange;
        this.shutdown = exchange.getContext().getShutdownStrategy();
        this.outlivedItsRoute = timedOutWithConsumer(StatefulService::isStopped);
    }

    @Override
    public boolean getAsBoolean() {
        return producer.isStopping()
                || producer.isStopped()
                || shutdown.isForceShutdown()
                || (!outlivedItsRoute
                        && timedOutWithConsumer(consumer -> consumer.isStopping() || consumer.isStopped()));
    }

    // The timeout may be any route's; the consumer's state says whether it was this one's.
    private boolean timedOutWithConsumer(Predicate<StatefulService> state) {
        if (!shutdown.isTimeoutOccurred()) {
            return false;
        }
        String routeId = exchange.getFromRouteId();
        Route route = routeId == null ? null : exchange.getContext().getRoute(routeId);
        return route != null && route.getConsumer() instanceof StatefulService consumer && state.test(consumer);
    }
}
