package io.github.cameltransform.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultExchange;
import org.junit.jupiter.api.Test;

class SoakVerdictTest {
    @Test
    void growthDuringTheWarmUpPasses() {
        assertThat(soak(i -> new Footprint(100 + 50L * Math.min(i, 4), 30, 40, 1, 0), 0)
                        .passed())
                .isTrue();
    }

    @Test
    void anyLeakOrWrongReplyFails() {
        assertThat(List.of(
                        soak(i -> new Footprint(300 + 5L * i, 30, 40, 1, 0), 0),
                        soak(i -> new Footprint(300, 30L + i, 40, 1, 0), 0),
                        soak(i -> new Footprint(300, 30, 40 + 2L * i, 1, 0), 0),
                        soak(i -> new Footprint(300, 30, 40, 1L + i, 0), 0),
                        soak(i -> new Footprint(300, 30, 40, 1, i == 2 ? 1 : 0), 0),
                        soak(i -> new Footprint(300, 30, 40, 1, 0), 1)))
                .noneMatch(SoakResult::passed);
    }

    @Test
    void aRowOfAnotherExchangeIsAWrongReply() {
        Exchange reply = new DefaultExchange(new DefaultCamelContext());

        reply.getMessage().setBody("owner,n,note\n0,0,some text\n");
        assertThat(new SoakMessage(0).isAnsweredBy(reply)).isTrue();
        reply.getMessage().setBody("owner,n,note\n47,0,some text\n");
        assertThat(new SoakMessage(0).isAnsweredBy(reply)).isFalse();
    }

    private static SoakResult soak(IntFunction<Footprint> atPause, long wrongReplies) {
        return new SoakResult(IntStream.range(0, 20).mapToObj(atPause).toList(), wrongReplies);
    }
}
