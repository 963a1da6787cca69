package io.github.cameltransform.benchmarks;

import io.github.cameltransform.camel.TransformComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** Sends good and bad messages through a route from many threads, and pauses now and then to see what the process holds. */
final class Soak {
    static final String NAME = "soak";
    static final int THREADS = 8;
    static final String HURRIED = "hurried";
    private static final int PAUSES = 20;

    private Soak() {}

    static SoakResult run(int exchanges, Path directory) throws Exception {
        Path scratch = Files.createTempDirectory(directory, NAME);
        ExecutorService senders = Executors.newFixedThreadPool(THREADS);
        try (CamelContext context = new DefaultCamelContext()) {
            TransformComponent component = context.getComponent("transform", TransformComponent.class);
            component.setScratchDirectory(scratch.toString());
            // Fewer than the senders, so that some runs overlap while others wait.
            component.setMaxConcurrentRuns(THREADS / 2);
            RouteBuilder.addRoutes(
                    context,
                    r -> r.from("direct:soak")
                            .errorHandler(r.noErrorHandler())
                            .choice()
                            .when(r.header(HURRIED))
                            .to("transform:run?timeout=200ms")
                            .otherwise()
                            .to("transform:run"));
            context.start();
            ProducerTemplate template = context.createProducerTemplate();

            List<Footprint> footprints = new ArrayList<>();
            long wrongReplies = 0;
            for (int pause = 1; pause <= PAUSES; pause++) {
                int sent = (int) ((long) exchanges * pause / PAUSES);
                List<Callable<Boolean>> batch = IntStream.range((int) ((long) exchanges * (pause - 1) / PAUSES), sent)
                        .<Callable<Boolean>>mapToObj(
                                number -> () -> isAnsweredRightly(new SoakMessage(number), template))
                        .toList();
                for (Future<Boolean> right : senders.invokeAll(batch)) {
                    wrongReplies += right.get() ? 0 : 1;
                }
                Footprint footprint = Footprint.take(scratch);
                footprints.add(footprint);
                System.err.println("After " + sent + " exchanges: " + footprint);
            }
            return new SoakResult(footprints, wrongReplies);
        } finally {
            senders.shutdownNow();
            // Only if it is empty: what has leaked stays to be looked at.
            scratch.toFile().delete();
        }
    }

    private static boolean isAnsweredRightly(SoakMessage message, ProducerTemplate template) {
        Exchange reply = template.send("direct:soak", message::fill);
        boolean right = message.isAnsweredBy(reply);
        if (!right) {
            System.err.println(message + " got " + (reply.isFailed() ? reply.getException() : "the wrong table"));
        }
        return right;
    }
}
