package io.github.cameltransform.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cameltransform.api.TransformException;
import java.util.Map;
import org.apache.camel.util.URISupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A query in a URI runs as it was written, or stops the start. */
class QueryInUriTest extends RouteFixture {
    private static final String QUERY = "transform:query?query=";
    private static final String ROWS = "k\na2024\nb 24\nside\ntube\n";

    @ParameterizedTest
    @ValueSource(strings = {"%2024%", "%de%", "100%", "a+b", "a&b", "--", "%41", "süd %C3%BC"})
    void textAfterABracketIsKept(String text) throws Exception {
        String uri = QUERY + "RAW(select (1) as n, '" + text + "' as t from dual)&pluginOutput=kept";
        routes(r -> {
            r.from("direct:fixed").to(uri);
            r.from("direct:dynamic").toD(uri);
        });

        for (String route : new String[] {"direct:fixed", "direct:dynamic"}) {
            assertThat(template.requestBody(route, Map.of("k", 1))).isEqualTo(Map.of("n", 1, "t", text));
        }
    }

    @Test
    void queriesThatCamelNormalizesAlikeStayApart() throws Exception {
        String like = QUERY + "RAW(select k from dual where lower(k) like '%";
        routes(r -> {
            r.from("direct:de").to(like + "de%')");
            r.from("direct:be").to(like + "be%')");
        });

        assertThat(text("direct:de", ROWS)).isEqualTo("k\nside\n");
        assertThat(text("direct:be", ROWS)).isEqualTo("k\ntube\n");
        assertThat(text(like + "de%')", ROWS)).isEqualTo("k\nside\n");
        assertThat(text(like + "be%')", ROWS)).isEqualTo("k\ntube\n");
    }

    @Test
    void aUriThatCamelBuildsFromParametersIsUnescapedOnce() {
        String options = URISupport.createQueryString(
                Map.<String, Object>of("query", "RAW(select (1) as n, '%25%20' as t from dual)"), false);

        assertThat(text("transform:query?" + options, "k\n1\n")).isEqualTo("n,t\n1,%25%20\n");
    }

    @Test
    void otherOptionsAreKeptToo() throws Exception {
        write("(a)%20b/orders.csv", ORDERS);
        String recipe = TOTALS_RECIPE.replace("{name: orders}", "{name: orders, path: orders.csv}");

        assertThat(text("transform:run?sourceRoot=RAW(" + directory.resolve("(a)%20b") + ")", recipe))
                .isEqualTo(TOTALS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RAW(select k from dual /* -- */ where k like '%2024')",
                "RAW(select k from dual as \"--\" where k not in ('--', $$--$$, e'\\'--') and k < 'b')",
                "RAW(select k from dual where k like 'a%25')",
                "RAW{select k from dual where (k < 'b')}",
                "select k from dual where k like 'a%'",
                "select k from dual where k %3C 'b'",
                "select k from dual where k = %27a2024%27",
                "select k from dual where k in ('x'%2C 'a' %7C%7C '2024')",
                "RAW(select valid_from as k from (select k as valid_from from dual) where k < 'b')",
                "select k from dual -- all%0Awhere k < 'b'",
                "select+k+from+dual+where+k+%3C+%27b%27",
                "select%20k%20from%20dual%20where%20k%20like%20%27a%25%27"
            })
    void whatIsUnambiguousRuns(String query) throws Exception {
        routeTo(QUERY + query);

        assertThat(text("direct:in", ROWS)).isEqualTo("k\na2024\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RAW(select k from dual -- this year\nwhere k = 'a2024')",
                "RAW(select k from dual -- it's this year\nwhere k = 'a2024')&engine=zeta",
                "RAW(select k\nfrom dual\nwhere k = 'a2024')",
                "RAW(select k from dual where k like '%25%')",
                "RAW(select k\n  from dual)",
                "RAW(select k\nfrom\ndual)",
                "select k from dual where k like '%27%'",
                "RAW(select k from dual where k like '%25')",
                "select k from dual where k like '%2024%'",
                "select a + b from dual"
            })
    void whatCamelMayHaveRewrittenStopsTheStart(String query) {
        assertThatThrownBy(() -> routeTo(QUERY + query))
                .rootCause()
                .isInstanceOf(TransformException.class)
                .hasMessageContaining("query=resource:file:");
    }

    @Test
    void aResourceCuresIt() throws Exception {
        routeTo(QUERY + "resource:file:"
                + write("a--b.sql", "select k from dual -- it's\nwhere k like '%2024%' or k like '%25' -- last"));

        assertThat(text("direct:in", ROWS)).isEqualTo("k\na2024\n");
    }
}
