package io.github.cameltransform.examples.brokers.jms;

import static java.util.Objects.requireNonNull;

import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.NotifyBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;

/** Plays the sender of the deltas that {@link DeltaRoute} takes, and the receiver of its changes. */
public final class DeltaDemo {
    private static final Path HISTORY = Path.of("history");
    private static final long PATIENCE_MILLIS = 60_000;

    private final JMSContext client;

    private DeltaDemo(JMSContext client) {
        this.client = client;
    }

    public static void main(String[] arguments) throws Exception {
        try (EmbeddedArtemis broker = new EmbeddedArtemis(DeltaRoute.DELTAS, DeltaRoute.DEAD_LETTERS);
                JMSContext client = broker.connections().createContext();
                CamelContext camel = new DefaultCamelContext()) {
            camel.addComponent("jms", JmsComponent.jmsComponent(broker.connections()));
            camel.addRoutes(new DeltaRoute());
            camel.start();
            new DeltaDemo(client).play(camel);
        }
    }

    private void play(CamelContext camel) throws IOException, JMSException {
        NotifyBuilder rollback = new NotifyBuilder(camel).whenFailed(1).create();
        Files.createFile(HISTORY);
        send("2024-05-01", "Two customers join, while a file is in the way of the history");
        if (!rollback.matches(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
            throw new IllegalStateException("The delivery did not fail");
        }
        System.out.println("The file is removed");
        Files.delete(HISTORY);
        showChanges();

        send("2024-05-02", "One changes plan, and one joins");
        showChanges();

        send("2024-05-03", "One leaves");
        showChanges();

        send("2024-05-02", "The sender repeats an old delta");
        showChanges();

        send("2024-05-04", "A delta has one customer twice");
        Message letter = receive(DeltaRoute.DEAD_LETTERS);
        System.out.println("Dead letter: " + letter.getStringProperty("errorDetail"));
        System.out.print(letter.getBody(String.class).indent(2));

        for (Path table : List.of(Path.of("tables", "customers.csv"), HISTORY.resolve("plans.csv"))) {
            System.out.printf("%n%s%n%s", table, Files.readString(table).indent(2));
        }
    }

    private void send(String day, String story) throws IOException {
        System.out.printf("%n%s: %s%n", day, story);
        client.createProducer()
                .setProperty("day", day)
                .send(client.createQueue(DeltaRoute.DELTAS), Files.readString(Path.of("samples", day + ".csv")));
    }

    private void showChanges() throws JMSException {
        Message changes = receive(DeltaRoute.CHANGES);
        System.out.printf(
                "Changes of %s, changed=%b%n", changes.getStringProperty("day"), changes.getBooleanProperty("changed"));
        System.out.print(changes.getBody(String.class).indent(2));
    }

    private Message receive(String queue) {
        try (JMSConsumer consumer = client.createConsumer(client.createQueue(queue))) {
            return requireNonNull(consumer.receive(PATIENCE_MILLIS), "Nothing came to " + queue);
        }
    }
}
