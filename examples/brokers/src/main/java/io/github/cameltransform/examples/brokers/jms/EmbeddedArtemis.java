package io.github.cameltransform.examples.brokers.jms;

import jakarta.jms.ConnectionFactory;
import java.io.File;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.remoting.impl.invm.InVMConnector;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** An Artemis broker that lives in this JVM's memory and opens no port. */
final class EmbeddedArtemis implements AutoCloseable {
    private static final String ADDRESS = "vm://0";

    private final EmbeddedActiveMQ broker = new EmbeddedActiveMQ();
    private final ActiveMQConnectionFactory connections = new ActiveMQConnectionFactory(ADDRESS);

    EmbeddedArtemis(String requests, String deadLetters) throws Exception {
        // The broker, not the route, decides how often and how soon a rolled-back message comes again.
        AddressSettings redelivery = new AddressSettings()
                .setRedeliveryDelay(250)
                .setRedeliveryMultiplier(2)
                .setMaxRedeliveryDelay(30_000)
                .setMaxDeliveryAttempts(10)
                .setDeadLetterAddress(SimpleString.of(deadLetters));
        ConfigurationImpl configuration = new ConfigurationImpl();
        configuration.setBrokerInstance(new File("broker"));
        configuration
                .setPersistenceEnabled(false)
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setMaxDiskUsage(-1)
                .addAcceptorConfiguration("in-vm", ADDRESS)
                .addQueueConfiguration(QueueConfiguration.of(deadLetters).setRoutingType(RoutingType.ANYCAST))
                .addAddressSetting(requests, redelivery);
        broker.setConfiguration(configuration).start();
    }

    ConnectionFactory connections() {
        return connections;
    }

    @Override
    public void close() throws Exception {
        connections.close();
        broker.stop();
        // Its idle threads would keep the JVM alive for another minute.
        InVMConnector.resetThreadPool();
    }
}
