package io.github.cameltransform.camel;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.RunOptions;
import java.nio.file.Path;
import org.apache.camel.Exchange;

/** {@code transform:execute}. */
final class ExecuteProducer extends TransformProducer {
    private Path database = Path.of("");
    private RunOptions options = RunOptions.defaults();

    ExecuteProducer(TransformEndpoint endpoint) {
        super(endpoint);
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        database = getEndpoint().databaseFile();
        TransformConfiguration configuration = getEndpoint().getConfiguration();
        RunOptions reading = configuration.toRunOptions();
        options = configuration.isAllowWrites() ? reading.withWrites() : reading;
    }

    @Override
    void perform(TransformEngine engine, Exchange exchange) {
        Replies.table(engine.execute(database, ExchangeData.statements(exchange), options), exchange.getMessage());
    }
}
