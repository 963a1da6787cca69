package io.github.cameltransform.starter.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs routes as the manual prints them, with their files in a temporary directory and without their brokers. */
abstract class Routes {
    static final String READINGS = "site,day,mm\nmill,2024-05-01,1.5\nmill,2024-05-02,2.0\n";
    static final String MONTHLY_RAIN = "site,month,rain_mm\nmill,2024-05-01,3.5\n";
    static final String RAIN_RECIPE = Manual.read("examples/file-drop/monthly-rain.yaml");

    @TempDir
    Path here;

    final CamelContext camel = new DefaultCamelContext(false);
    private ProducerTemplate template;

    /** A broker's endpoint becomes a direct one of the same name, and a relative path starts from {@code here}. */
    static String localized(String routes) {
        return routes.replaceAll("\"(?:jms|kafka):([^\"?]+)[^\"]*", "\"direct:$1")
                .replace("classpath:", "file:")
                .replaceAll("(?<!\\{)file:|publishTo=|database=", "$0{{here}}/");
    }

    @BeforeEach
    void prepare() {
        camel.disableJMX();
        camel.getPropertiesComponent().addInitialProperty("here", here.toString());
        camel.getCamelContextExtension().registerEndpointCallback((uri, endpoint) -> {
            if (endpoint instanceof ScheduledPollEndpoint polled) {
                polled.setInitialDelay(0);
                polled.setDelay(20);
            }
            return endpoint;
        });
        camel.start();
        template = camel.createProducerTemplate();
    }

    @AfterEach
    void stop() {
        // Camel would wait a whole second for an exchange that is nearly done.
        eventually(() -> assertThat(camel.getInflightRepository().size()).isZero());
        camel.stop();
    }

    void startJava(String snippet) throws Exception {
        camel.addRoutes(SnippetCompiler.instance(snippet));
    }

    void startYaml(String routes) throws Exception {
        PluginHelper.getRoutesLoader(camel).loadRoutes(ResourceHelper.fromString("routes.yaml", localized(routes)));
    }

    Exchange send(String queue, Object body) {
        return send(queue, exchange -> exchange.getMessage().setBody(body));
    }

    Exchange send(String queue, Processor message) {
        return template.send("direct:" + queue, message);
    }

    /** The bodies that reach a queue from now on, as text. */
    BlockingQueue<String> listen(String queue) throws Exception {
        BlockingQueue<String> bodies = new LinkedBlockingQueue<>();
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from("direct:" + queue)
                        .process(exchange -> bodies.add(exchange.getMessage().getBody(String.class))));
        return bodies;
    }

    void write(String file, String text) throws IOException {
        Files.createDirectories(here.resolve(file).getParent());
        Files.writeString(here.resolve(file), text);
    }

    void awaitFile(String file, String text) {
        eventually(() -> assertThat(here.resolve(file)).hasContent(text));
    }

    static void eventually(ThrowingRunnable assertion) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(assertion);
    }
}
