package io.github.cameltransform.camel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.StatefulService;
import org.apache.camel.spi.ShutdownStrategy;
import org.apache.camel.support.ExchangeHelper;
import org.jspecify.annotations.Nullable;

/**
 * Whether Camel has given up waiting for an exchange. The producer's own stop is nothing to go by: a cache stops the
 * producers that it evicts, and a consumer such as JMS, which Camel stops first, does not stop until the exchange is done.
 */
final class ForcedStop implements BooleanSupplier {
    private final ShutdownStrategy shutdown;

    /** Of the route that the exchange came from, and of the one that it is in. */
    private final List<StatefulService> consumers = new ArrayList<>();

    ForcedStop(Exchange exchange) {
        this.shutdown = exchange.getContext().getShutdownStrategy();
        watch(exchange.getFromRouteId(), exchange.getContext());
        watch(ExchangeHelper.getAtRouteId(exchange), exchange.getContext());
    }

    // The timeout may be any route's; a consumer's state says whether it was one of this exchange's.
    @Override
    public boolean getAsBoolean() {
        return shutdown.isForceShutdown()
                || (shutdown.isTimeoutOccurred()
                        && consumers.stream().anyMatch(consumer -> consumer.isStopping() || consumer.isStopped()));
    }

    private void watch(@Nullable String routeId, CamelContext context) {
        Route route = routeId == null ? null : context.getRoute(routeId);
        if (route != null && route.getConsumer() instanceof StatefulService consumer) {
            // An exchange can outlive a route, in an aggregator say. That stop is not about this run.
            boolean outlived = shutdown.isTimeoutOccurred() && consumer.isStopped();
            if (!outlived) {
                consumers.add(consumer);
            }
        }
    }
}
