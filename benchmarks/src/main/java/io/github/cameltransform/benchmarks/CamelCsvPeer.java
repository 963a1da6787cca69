package io.github.cameltransform.benchmarks;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.dataformat.csv.CsvDataFormat;
import org.apache.camel.impl.DefaultCamelContext;

/** The cast and sort job as a route of camel-csv and Java, for a {@link ChildJvm}. Its arguments are the source and the output. */
public final class CamelCsvPeer {
    /** The rows are all on the heap, and this collector has the best throughput. */
    static final List<String> JVM_OPTIONS = List.of("-Xms4g", "-Xmx4g", "-XX:+UseParallelGC");

    private record Sale(long id, String site, LocalDate day, long epochSecond, BigDecimal amount, String note) {
        // A map, because the data format searches all of Camel's type converters for each row that is not one.
        Map<String, Object> cells() {
            Instant soldAt = Instant.ofEpochSecond(epochSecond);
            return Map.of("id", id, "site", site, "day", day, "sold_at", soldAt, "amount", amount, "note", note);
        }
    }

    private CamelCsvPeer() {}

    public static void main(String[] arguments) throws Exception {
        Path source = Path.of(arguments[0]);
        Path output = Path.of(arguments[1]);
        try (CamelContext context = new DefaultCamelContext()) {
            // Nothing is read twice, so a cache would only copy the file.
            context.setStreamCaching(false);
            RouteBuilder.addRoutes(
                    context,
                    routes -> routes.from("direct:sales")
                            .unmarshal(new CsvDataFormat().setLazyLoad(true))
                            .process(CamelCsvPeer::castAndSort)
                            .marshal(new CsvDataFormat()
                                    .setHeader("id,site,day,sold_at,amount,note")
                                    .setRecordSeparator("\n"))
                            .to("file:" + output.getParent() + "?fileName=" + output.getFileName()));
            context.start();
            ProducerTemplate template = context.createProducerTemplate();
            ChildJvm.serve(request -> {
                template.sendBody("direct:sales", source.toFile());
                return "written";
            });
        }
    }

    private static void castAndSort(Exchange exchange) {
        Sale[] sales = cast((Iterator<?>) requireNonNull(exchange.getMessage().getBody()));
        Arrays.parallelSort(sales, CamelCsvPeer::compare);
        exchange.getMessage().setBody(Arrays.stream(sales).map(Sale::cells).iterator());
    }

    // Sites and days repeat. Sharing them saves parsing and heap, and keeps what the sort reads in the processor's
    // cache.
    private static Sale[] cast(Iterator<?> rows) {
        Map<String, String> sites = new HashMap<>();
        Map<String, LocalDate> days = new HashMap<>();
        List<Sale> sales = new ArrayList<>();
        rows.next(); // the header
        while (rows.hasNext()) {
            List<?> cells = (List<?>) rows.next();
            sales.add(new Sale(
                    Long.parseLong((String) cells.get(0)),
                    sites.computeIfAbsent((String) cells.get(1), site -> site),
                    days.computeIfAbsent((String) cells.get(2), LocalDate::parse),
                    Long.parseLong((String) cells.get(3)),
                    new BigDecimal((String) cells.get(4)),
                    (String) cells.get(5)));
        }
        return sales.toArray(Sale[]::new);
    }

    // The id is unique, so the other columns never decide.
    private static int compare(Sale one, Sale other) {
        int order = one.site().compareTo(other.site());
        if (order == 0) {
            order = one.day().compareTo(other.day());
        }
        return order == 0 ? Long.compare(one.id(), other.id()) : order;
    }
}
