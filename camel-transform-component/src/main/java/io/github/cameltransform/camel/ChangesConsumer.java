package io.github.cameltransform.camel;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.ChangeBatch;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.TransformException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.ShutdownRunningTask;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.support.ScheduledPollConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code transform:changes}. One batch is under way at a time, since the next starts where that one is acknowledged. */
final class ChangesConsumer extends ScheduledPollConsumer implements ShutdownAware {
    private static final Logger LOG = LoggerFactory.getLogger(ChangesConsumer.class);
    private static final long STOP_CHECK_MILLIS = 50;

    private final TransformEndpoint endpoint;
    private final TransformComponent component;
    private final Path database;
    private final String table;
    private final String subscriber;
    private final Limits limits;

    /** Whether the latest batch was acknowledged, once that is known. */
    private volatile CompletableFuture<Boolean> latest = CompletableFuture.completedFuture(true);

    private volatile String waitingFor = "";

    ChangesConsumer(TransformEndpoint endpoint, Processor processor) {
        super(endpoint, processor);
        this.endpoint = endpoint;
        this.component = (TransformComponent) endpoint.getComponent();
        this.database = endpoint.databaseFile();
        this.table = endpoint.required("table", endpoint.getTable());
        this.subscriber = endpoint.required("subscriber", endpoint.getSubscriber());
        this.limits = endpoint.getConfiguration().toRunOptions().limits();
        if (endpoint.getBatchSize() < 1) {
            throw new IllegalArgumentException("batchSize must be greater than zero.");
        }
    }

    @Override
    protected int poll() throws ExecutionException {
        // A suspension may have ended the last poll with its batch still under way.
        awaitAcknowledgement();
        int batches = 0;
        while (isPollAllowed() && latest.isDone()) {
            Optional<ChangeBatch> batch = next();
            if (batch.isEmpty() || !isPollAllowed()) {
                break;
            }
            // Camel's health check would otherwise wait for the end of the backlog.
            forceConsumerAsReady();
            latest = deliver(batch.get());
            if (!awaitAcknowledgement()) {
                break;
            }
            batches++;
        }
        return batches;
    }

    private Optional<ChangeBatch> next() {
        AtomicReference<ChangeBatch> batch = new AtomicReference<>();
        try {
            TransformEngine engine = endpoint.engine();
            engine.cancelWhen(
                    () -> !isPollAllowed(),
                    () -> engine.changes(database, table, subscriber, endpoint.getBatchSize(), limits)
                            .ifPresent(batch::set));
            component.storeFaults().succeeded(endpoint.getEndpointUri());
            waitingFor = "";
        } catch (TransformException failure) {
            component.storeFaults().failed(endpoint.getEndpointUri(), failure.error());
            if (failure.error().code() == ErrorCode.TRANSFORM_PLAN_INVALID) {
                warnOnce(failure.error().detailOnOneLine());
            } else if (isPollAllowed()) {
                throw failure;
            }
        } finally {
            component.outcomes().polled();
        }
        return Optional.ofNullable(batch.get());
    }

    // Another route may be about to create the table, or its name may be misspelt.
    private void warnOnce(String detail) {
        if (!detail.equals(waitingFor)) {
            waitingFor = detail;
            LOG.warn("subscriber {} waits for table {}: {}", subscriber, table, detail);
        }
    }

    private CompletableFuture<Boolean> deliver(ChangeBatch batch) {
        long start = System.nanoTime();
        Exchange exchange = createExchange(false);
        Replies.rows(batch.rows(), table, batch.rows().size(), exchange.getMessage());
        return Delivery.of(exchange, getAsyncProcessor(), () -> releaseExchange(exchange, false))
                .thenApply(succeeded -> settle(batch, succeeded, start));
    }

    // The route's error handler has already reported a failed exchange.
    private boolean settle(ChangeBatch batch, boolean succeeded, long start) {
        String outcome = Outcomes.UNTYPED_FAILURE;
        try {
            if (succeeded) {
                batch.acknowledge();
                outcome = Outcomes.COMPLETED;
            }
            return succeeded;
        } catch (RuntimeException failure) {
            if (failure instanceof TransformException typed) {
                outcome = typed.error().code().name();
                component.storeFaults().failed(endpoint.getEndpointUri(), typed.error());
            }
            handleException("The batch could not be acknowledged, so it will come again", failure);
            return false;
        } finally {
            component.outcomes().record("changes", outcome, System.nanoTime() - start);
        }
    }

    /** False also if the consumer is stopped or suspended first. */
    private boolean awaitAcknowledgement() throws ExecutionException {
        while (isPollAllowed()) {
            try {
                return latest.get(STOP_CHECK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillUnderWay) {
                // Look for a stop, and wait on.
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        return false;
    }

    // A batch that was left in a queue may never complete, and must not hold up a restarted route.
    @Override
    protected void doStart() throws Exception {
        latest = CompletableFuture.completedFuture(true);
        super.doStart();
    }

    /** Makes a graceful stop wait for the acknowledgement too, so that the batch does not come again. */
    @Override
    public int getPendingExchangesSize() {
        return isPolling() || !latest.isDone() ? 1 : 0;
    }

    @Override
    public boolean deferShutdown(ShutdownRunningTask task) {
        return false;
    }

    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {}
}
