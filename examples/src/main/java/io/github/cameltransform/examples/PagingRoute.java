package io.github.cameltransform.examples;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.github.cameltransform.camel.PageCollector;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** Follows an API's links from page to page, and makes one table of all the pages. */
public final class PagingRoute extends RouteBuilder {
    private static final Pattern NEXT = Pattern.compile("<([^>]+)>; *rel=\"next\"");
    private static final Pattern PAGE = Pattern.compile("page=(\\d+)");

    private final HttpClient client = HttpClient.newHttpClient();

    @Override
    public void configure() {
        from("direct:stations")
                .loopDoWhile(header("next").isNotEqualTo(""))
                .enrich("direct:page", new PageCollector())
                .end()
                .to("transform:run?recipe=file:stations.yaml");

        from("direct:page").process(this::fetch);
    }

    /** Any HTTP component would do. The JDK's client keeps the example to one file and no other library. */
    private void fetch(Exchange exchange) throws IOException, InterruptedException {
        Message message = exchange.getMessage();
        URI url = URI.create(requireNonNull(message.getHeader("next", String.class)));
        HttpResponse<byte[]> answer = client.send(
                HttpRequest.newBuilder(url).timeout(Duration.ofSeconds(30)).build(),
                HttpResponse.BodyHandlers.ofByteArray());
        if (answer.statusCode() != 200) {
            throw new IOException(url + " answered " + answer.statusCode());
        }
        Matcher link = NEXT.matcher(answer.headers().firstValue("Link").orElse(""));
        message.setHeader("next", link.find() ? url.resolve(link.group(1)).toString() : "");
        message.setHeader(Exchange.HTTP_URI, url.toString());
        message.setBody(answer.body());
    }

    /** The API: each file in {@code samples} is a page, with a link to the next if there is one. */
    private static void serve(HttpExchange request) throws IOException {
        Matcher asked = PAGE.matcher(request.getRequestURI().toString());
        int page = asked.find() ? Integer.parseInt(asked.group(1)) : 1;
        byte[] json = Files.readAllBytes(Path.of("samples", page + ".json"));
        if (Files.exists(Path.of("samples", (page + 1) + ".json"))) {
            request.getResponseHeaders().add("Link", "</stations?page=" + (page + 1) + ">; rel=\"next\"");
        }
        request.sendResponseHeaders(200, json.length);
        request.getResponseBody().write(json);
        request.close();
    }

    public static void main(String[] arguments) throws Exception {
        HttpServer api =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        api.createContext("/stations", PagingRoute::serve);
        api.start();
        try (CamelContext camel = new DefaultCamelContext()) {
            camel.addRoutes(new PagingRoute());
            camel.start();
            String first = "http://127.0.0.1:" + api.getAddress().getPort() + "/stations?page=1";
            System.out.print(camel.createProducerTemplate()
                    .requestBodyAndHeader("direct:stations", "", "next", first, String.class));
        } finally {
            api.stop(0);
        }
    }
}
