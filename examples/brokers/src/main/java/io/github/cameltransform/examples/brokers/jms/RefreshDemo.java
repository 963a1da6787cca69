package io.github.cameltransform.examples.brokers.jms;

import static java.util.Objects.requireNonNull;

import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.NotifyBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;

/** Plays the sender: a plain JMS client that takes {@link RefreshRoute} through each of its outcomes. */
public final class RefreshDemo {
    private static final Path TABLES = Path.of("tables");
    private static final Path TABLE = TABLES.resolve("rain.csv");
    private static final long PATIENCE_MILLIS = 60_000;

    private final JMSContext client;

    private RefreshDemo(JMSContext client) {
        this.client = client;
    }

    public static void main(String[] arguments) throws Exception {
        try (EmbeddedArtemis broker = new EmbeddedArtemis(RefreshRoute.REQUESTS, RefreshRoute.DEAD_LETTERS);
                JMSContext client = broker.connections().createContext();
                CamelContext camel = new DefaultCamelContext()) {
            camel.addComponent("jms", JmsComponent.jmsComponent(broker.connections()));
            camel.addRoutes(new RefreshRoute());
            camel.start();
            new RefreshDemo(client).play(camel);
        }
    }

    private void play(CamelContext camel) throws IOException, JMSException {
        NotifyBuilder rollback = new NotifyBuilder(camel).whenFailed(1).create();
        Files.createFile(TABLES);
        send("2024-01-01", "A file is in the way of the tables' directory");
        if (!rollback.matches(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
            throw new IllegalStateException("The refresh did not fail");
        }
        System.out.println("The file is removed");
        Files.delete(TABLES);
        showResult();

        send("2024-01-01", "The same message again");
        showResult();

        send("2024-03-01", "Another date");
        showResult();

        send("last spring", "Not a date");
        showDeadLetter();
    }

    private void send(String text, String story) {
        System.out.printf("%n%s: \"%s\"%n", story, text);
        client.createProducer().send(client.createQueue(RefreshRoute.REQUESTS), text);
    }

    private void showResult() throws IOException, JMSException {
        Message result = receive(RefreshRoute.RESULTS);
        System.out.printf(
                "Done on delivery %d: changed=%b%n",
                result.getIntProperty("deliveries"), result.getBooleanProperty("changed"));
        showTable();
    }

    private void showDeadLetter() throws IOException, JMSException {
        Message letter = receive(RefreshRoute.DEAD_LETTERS);
        System.out.printf(
                "Dead letter \"%s\" on delivery %d: %s: %s%n",
                letter.getBody(String.class),
                letter.getIntProperty("deliveries"),
                letter.getStringProperty("errorCode"),
                letter.getStringProperty("errorDetail"));
        showTable();
    }

    private static void showTable() throws IOException {
        System.out.println(TABLE + ", written at " + Files.getLastModifiedTime(TABLE));
        System.out.print(Files.readString(TABLE).indent(2));
    }

    private Message receive(String queue) {
        try (JMSConsumer consumer = client.createConsumer(client.createQueue(queue))) {
            return requireNonNull(consumer.receive(PATIENCE_MILLIS), "Nothing came to " + queue);
        }
    }
}
