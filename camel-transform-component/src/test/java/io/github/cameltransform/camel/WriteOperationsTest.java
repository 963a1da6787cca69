package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cameltransform.api.ErrorCode;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class WriteOperationsTest extends DatabaseFixture {
    public record Tick(String symbol, int price) {}

    public static final class TickBean {
        public String getSymbol() {
            return "bean";
        }

        public int getPrice() {
            return 7;
        }
    }

    @Test
    void executeWritesOnlyWhereItIsAllowedTo() {
        component().getConfiguration().setAllowWrites(true);

        assertThat(errorOf(send(on("execute") + "&allowWrites=false", TICKS)).code())
                .isEqualTo(ErrorCode.TRANSFORM_STATEMENT_NOT_SELECT);
        assertThat(text(on("execute"), TICKS + "insert into ticks values ('a', 1); from ticks"))
                .isEqualTo("symbol,price\na,1\n");
    }

    @TestFactory
    Stream<DynamicTest> anyDataIsInsertedAndStaysTheBody() throws Exception {
        execute(TICKS + QUOTES);
        Map<String, Object> bodies = Map.of(
                "text",
                "price,symbol\n7,text\n",
                "stream",
                new ByteArrayInputStream("symbol,price\nstream,7\n".getBytes(UTF_8)),
                "file",
                write("ticks.json", "[{\"symbol\": \"file\", \"price\": 7}]"),
                "map",
                Map.of("symbol", "map", "price", 7),
                "record",
                new Tick("record", 7),
                "bean",
                new TickBean(),
                "list",
                List.of(new Tick("list", 7)),
                "array",
                new Tick[] {new Tick("array", 7)},
                "table",
                table(
                        "transform:run",
                        recipe("", "select 'table' as symbol, 7 as price", "symbol string", "price integer")));

        return each(bodies, body -> {
            long before = table(on("execute"), "from quotes where price = 7").rowCount();

            Exchange exchange = send(on("insert") + "&table=ticks", body);

            assertThat(exchange.getException()).isNull();
            assertThat(exchange.getMessage().getBody()).isSameAs(body);
            assertThat(exchange.getMessage().getHeaders())
                    .containsEntry(TransformHeaders.ROW_COUNT, 1L)
                    .containsEntry(TransformHeaders.TABLE, "ticks");
            assertThat(table(on("execute"), "from quotes where price = 7").rowCount())
                    .isEqualTo(before + 1);
        });
    }

    @Test
    void aBadBatchIsATypedErrorAndChangesNothing() throws Exception {
        execute(TICKS);
        routeTo(on("insert") + "&table=ticks");

        assertThat(errorOf(send("direct:in", "symbol,price\na,1\nb,dear\n")).detail())
                .contains("dear");
        assertThat(errorOf(send("direct:in", null)).code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        assertThat(execute("from ticks")).isEqualTo("symbol,price\n");
    }

    @Test
    void anInsertWithoutATableStopsTheStart() {
        assertThatThrownBy(() -> routeTo(on("insert"))).hasStackTraceContaining("needs the table option");
    }
}
