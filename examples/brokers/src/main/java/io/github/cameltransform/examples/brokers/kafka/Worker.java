package io.github.cameltransform.examples.brokers.kafka;

import java.util.concurrent.CountDownLatch;
import org.apache.camel.CamelContext;
import org.apache.camel.component.kafka.KafkaComponent;
import org.apache.camel.component.kafka.consumer.DefaultKafkaManualCommitFactory;
import org.apache.camel.impl.DefaultCamelContext;

/** A process that runs {@link WorkerRoute} until it is stopped. Its argument is the bootstrap address. */
public final class Worker {
    private Worker() {}

    public static void main(String[] arguments) throws Exception {
        KafkaComponent kafka = new KafkaComponent();
        kafka.getConfiguration().setBrokers(arguments[0]);
        kafka.setKafkaManualCommitFactory(new DefaultKafkaManualCommitFactory());

        CamelContext camel = new DefaultCamelContext();
        camel.addComponent("kafka", kafka);
        camel.addRoutes(new WorkerRoute("worker-" + ProcessHandle.current().pid(), Recipes.tables()));
        // A request that is cut short stays uncommitted, so another worker takes it.
        camel.getShutdownStrategy().setTimeout(5);
        camel.start();
        Runtime.getRuntime().addShutdownHook(new Thread(camel::stop));
        new CountDownLatch(1).await();
    }
}
