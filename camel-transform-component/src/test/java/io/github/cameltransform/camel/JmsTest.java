package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cameltransform.api.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.Message;
import org.apache.camel.component.jms.JmsComponent;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class JmsTest extends RouteFixture {
    private static final EmbeddedActiveMQ BROKER = new EmbeddedActiveMQ();

    @BeforeAll
    static void startBroker(@TempDir Path home) throws Exception {
        ConfigurationImpl configuration = new ConfigurationImpl();
        configuration.setBrokerInstance(home.toFile());
        configuration
                .setPersistenceEnabled(false)
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setMaxDiskUsage(-1)
                .addAcceptorConfiguration("in-vm", "vm://0");
        BROKER.setConfiguration(configuration).start();
    }

    @AfterAll
    static void stopBroker() throws Exception {
        BROKER.stop();
    }

    @BeforeEach
    void connect() {
        JmsComponent jms = JmsComponent.jmsComponent(new ActiveMQConnectionFactory("vm://0"));
        jms.getConfiguration().setReceiveTimeout(50);
        context.addComponent("jms", jms);
    }

    @TestFactory
    Stream<DynamicTest> aTableIsSentAsItsBytes() throws Exception {
        routes(r -> {
            r.from("direct:in")
                    .to("transform:run?format=parquet")
                    // JMS drops headers whose names start with Camel.
                    .setHeader("sha256", r.header(TransformHeaders.SHA256))
                    .to("jms:tables");
            r.from("jms:tables").to("seda:out");
        });
        return eachSize(rows -> {
            Table table = send("direct:in", numbers(rows)).getMessage().getBody(Table.class);

            Message message = received().getMessage();
            assertThat(message.getBody()).isEqualTo(bytesOf(table));
            assertThat(message.getHeader("sha256")).isEqualTo(table.sha256());
        });
    }

    @TestFactory
    Stream<DynamicTest> aTableIsAReply() throws Exception {
        routes(r -> r.from("jms:recipes").to("transform:run"));
        return eachSize(rows -> assertThat(text("jms:recipes", numbers(rows)))
                .hasLineCount(rows + 1)
                .isEqualTo(text("transform:run", numbers(rows))));
    }

    @Test
    void anErrorAndAReportAreRepliesInJson() throws Exception {
        routes(r -> {
            r.from("jms:run").to("transform:run?throwExceptionOnFailure=false");
            r.from("jms:check").to("transform:check");
        });
        String error = errorOf(send("transform:run", UNBOUND_RECIPE)).toJson();

        assertThat(template.requestBody("jms:check", UNBOUND_RECIPE))
                .asInstanceOf(InstanceOfAssertFactories.BYTE_ARRAY)
                .asString(UTF_8)
                .contains(error);
        assertThat(template.requestBody("jms:run", UNBOUND_RECIPE)).isEqualTo(error.getBytes(UTF_8));
    }

    // Unlike most consumers, this one does not stop until its exchange is done.
    @Test
    void aForcedStopCancelsTheQueryAndLeavesTheMessageOnItsQueue() throws Exception {
        routes(r -> r.from("jms:endless?transacted=true").routeId("worker").to("transform:run?timeout=1m"));
        template.sendBody("jms:endless", ENDLESS_RECIPE);
        await().atMost(Duration.ofMinutes(1)).until(() -> component().getActiveRuns() == 1);

        context.getRouteController().stopRoute("worker", 100, TimeUnit.MILLISECONDS);

        assertThat(component().outcomes().totals()).containsOnlyKeys(new Outcomes.Kind("run", "RUN_EXECUTION_FAILED"));
        assertThat(consumer.receiveBody("jms:endless", 60_000)).isEqualTo(ENDLESS_RECIPE);
    }
}
