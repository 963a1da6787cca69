package io.github.cameltransform.benchmarks;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.api.Dialect;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** What a message of one row costs through {@code transform:query} on a route. */
final class OneRowMessages implements Comparison.Contest {
    private static final String QUERY = "select id, upper(name) as name, age + 1 as age from dual where id > 0";

    private interface Peer {
        List<Object> answer(int id, String name, int age) throws SQLException;
    }

    private final CamelContext context = new DefaultCamelContext();
    private final Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
    private final int messages;
    private final ProducerTemplate template;
    private final Peer peer;
    private final List<List<?>> baselineRows = new ArrayList<>();
    private final List<List<?>> candidateRows = new ArrayList<>();

    private OneRowMessages(int messages, Dialect dialect) throws Exception {
        this.messages = messages;
        this.peer = dialect == Dialect.DUCKDB ? prepared(duckDb) : seaTunnel();
        RouteBuilder.addRoutes(
                context,
                r -> r.from("direct:in").to("transform:query?engine=" + dialect + "&query=RAW(" + QUERY + ")"));
        context.start();
        this.template = context.createProducerTemplate();
    }

    static Comparison besideDuckDb(int messages) {
        return new Comparison("one-row-duckdb", 3, directory -> new OneRowMessages(messages, Dialect.DUCKDB));
    }

    static Comparison besideZeta(int messages) {
        return new Comparison(
                "one-row-zeta", Target.NONE, false, directory -> new OneRowMessages(messages, Dialect.ZETA));
    }

    private static Peer prepared(Connection duckDb) throws SQLException {
        try (Statement settings = duckDb.createStatement()) {
            settings.execute("set threads = 1");
        }
        PreparedStatement statement = duckDb.prepareStatement(
                "with dual as (select ?::int as id, ?::varchar as name, ?::int as age) " + QUERY);
        return (id, name, age) -> {
            statement.setInt(1, id);
            statement.setString(2, name);
            statement.setInt(3, age);
            try (ResultSet row = statement.executeQuery()) {
                row.next();
                return List.of(row.getInt(1), row.getString(2), row.getInt(3));
            }
        };
    }

    private static Peer seaTunnel() throws ReflectiveOperationException {
        SeaTunnel zeta = new SeaTunnel(
                QUERY, new SeaTunnelRowType(new String[] {"id", "name", "age"}, new SeaTunnelDataType<?>[] {
                    BasicType.INT_TYPE, BasicType.STRING_TYPE, BasicType.INT_TYPE
                }));
        return (id, name, age) -> zeta.transform(id, name, age);
    }

    @Override
    public String workload() {
        return String.format(Locale.ROOT, "%,d messages", messages);
    }

    @Override
    public void baseline() throws SQLException {
        baselineRows.clear();
        for (int id = 1; id <= messages; id++) {
            baselineRows.add(peer.answer(id, "name " + id, id % 90));
        }
    }

    @Override
    public void candidate() {
        candidateRows.clear();
        for (int id = 1; id <= messages; id++) {
            Map<?, ?> row = template.requestBody(
                    "direct:in", Map.of("id", id, "name", "name " + id, "age", id % 90), Map.class);
            candidateRows.add(List.copyOf(requireNonNull(row).values()));
        }
    }

    @Override
    public boolean outputsAgree() {
        return candidateRows.equals(baselineRows);
    }

    @Override
    public void close() throws SQLException {
        context.stop();
        duckDb.close();
    }
}
