package io.github.cameltransform.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import javax.management.openmbean.CompositeData;
import org.apache.camel.health.HealthCheck;
import org.junit.jupiter.api.Test;

class TransformMonitoringTest extends DatabaseFixture {
    @Test
    void aFailedTransformIsDownUntilItIsDropped() {
        execute("""
                create table ticks (symbol String, price String);
                create table quotes (symbol String, price Int32, primary key (symbol));
                create transform latest into quotes as select symbol, price::int as price from ticks;
                """);
        assertThat(health().getState()).isEqualTo(HealthCheck.State.UP);

        assertThat(send(on("insert") + "&table=ticks", "symbol,price\na,dear\n").getException())
                .isNull();
        assertThat(health().getState()).isEqualTo(HealthCheck.State.DOWN);
        assertThat(health().getMessage().orElseThrow()).contains("transform latest", "dear");
        assertThat(inJmx().getAll(new String[] {"name", "state", "lag"})).containsExactly("latest", "failed", 1L);

        execute("drop transform latest");
        assertThat(health().getState()).isEqualTo(HealthCheck.State.UP);
    }

    @Test
    void lagIsMeasuredForAsLongAsTheTransformExists() {
        MeterRegistry meters = new SimpleMeterRegistry();
        context.getRegistry().bind("meters", meters);

        execute(TICKS + QUOTES + "alter transform latest pause; insert into ticks values ('a', 1), ('b', 2)");
        assertThat(lag(meters)).isEqualTo(2);
        assertThat(inJmx().get("lag")).isEqualTo(2L);
        assertThat(health().getState()).isEqualTo(HealthCheck.State.UP);

        execute("alter transform latest resume");
        assertThat(lag(meters)).isZero();

        execute("drop transform latest");
        assertThat(meters.find("camel.transform.lag").gauges()).isEmpty();
    }

    private static long lag(MeterRegistry meters) {
        return (long) meters.get("camel.transform.lag")
                .tag("transform", "latest")
                .gauge()
                .value();
    }

    private CompositeData inJmx() {
        return (CompositeData) component().getTransforms().values().iterator().next();
    }
}
