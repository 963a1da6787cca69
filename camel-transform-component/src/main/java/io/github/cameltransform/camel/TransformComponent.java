package io.github.cameltransform.camel;

import io.github.cameltransform.TransformEngine;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;
import org.jspecify.annotations.Nullable;

/** Owns the engine that all of its endpoints share. */
@Component("transform")
public class TransformComponent extends DefaultComponent {
    @Metadata(description = "The defaults for every endpoint.")
    private TransformConfiguration configuration = new TransformConfiguration();

    @Metadata(
            label = "advanced",
            description = "Where each run gets a private directory. By default the JVM's temporary directory; if that"
                    + " is in memory, spills and large tables are too.")
    private @Nullable String scratchDirectory;

    @Metadata(
            label = "advanced",
            defaultValue = "2",
            description = "The most runs at once; further ones wait. Each may take twice memoryLimit.")
    private int maxConcurrentRuns = 2;

    private @Nullable TransformEngine engine;
    private boolean engineClosed;

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) throws Exception {
        TransformEndpoint endpoint = new TransformEndpoint(uri, this, operation(remaining), configuration.copy());
        setProperties(endpoint, parameters);
        return endpoint;
    }

    @Override
    protected synchronized void doStart() {
        if (engineClosed) {
            engine = null;
            engineClosed = false;
        }
    }

    // The closed engine stays to refuse late messages; otherwise one of them would open an engine that nothing closes.
    @Override
    protected synchronized void doStop() {
        if (engine != null && !engineClosed) {
            engine.close();
            engineClosed = true;
        }
    }

    // Made on first use, when every option has been set.
    synchronized TransformEngine engine() {
        if (engine == null) {
            TransformEngine.Builder builder = TransformEngine.builder().maxConcurrentRuns(maxConcurrentRuns);
            engine = (scratchDirectory == null ? builder : builder.scratchDirectory(Path.of(scratchDirectory))).build();
        }
        return engine;
    }

    private static TransformOperation operation(String name) {
        return Arrays.stream(TransformOperation.values())
                .filter(operation -> operation.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("transform:" + name + " is not an operation. Use one of "
                                + Arrays.toString(TransformOperation.values()).toLowerCase(Locale.ROOT) + "."));
    }

    public TransformConfiguration getConfiguration() {
        return configuration;
    }

    public void setConfiguration(TransformConfiguration configuration) {
        this.configuration = configuration;
    }

    public @Nullable String getScratchDirectory() {
        return scratchDirectory;
    }

    public void setScratchDirectory(@Nullable String scratchDirectory) {
        this.scratchDirectory = scratchDirectory;
    }

    public int getMaxConcurrentRuns() {
        return maxConcurrentRuns;
    }

    public void setMaxConcurrentRuns(int maxConcurrentRuns) {
        this.maxConcurrentRuns = maxConcurrentRuns;
    }
}
