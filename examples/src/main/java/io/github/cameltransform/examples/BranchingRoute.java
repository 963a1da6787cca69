package io.github.cameltransform.examples;

import static io.github.cameltransform.api.ErrorCode.TRANSFORM_COLUMN_TYPE_MISMATCH;
import static io.github.cameltransform.api.ErrorCode.TRANSFORM_STATEMENT_NOT_SELECT;
import static io.github.cameltransform.api.ErrorCode.TRANSFORM_STATEMENT_NOT_SINGLE;
import static io.github.cameltransform.camel.TransformHeaders.ERROR_CODE;
import static java.util.Objects.requireNonNull;

import java.io.File;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** Takes recipes as bodies, and branches on the error code. Each branch replies with its name and what it was given. */
public final class BranchingRoute extends RouteBuilder {
    private static final String ERROR = "${header.CamelTransformErrorCode}: ${header.CamelTransformErrorDetail}";

    @Override
    public void configure() {
        from("direct:recipes")
                .to("transform:run?sourceRoot=.&throwExceptionOnFailure=false")
                .choice()
                .when(header(ERROR_CODE).isEqualTo(TRANSFORM_COLUMN_TYPE_MISMATCH.name()))
                .to("direct:contract-broken")
                .when(header(ERROR_CODE)
                        .in(TRANSFORM_STATEMENT_NOT_SELECT.name(), TRANSFORM_STATEMENT_NOT_SINGLE.name()))
                .to("direct:not-a-query")
                .when(header(ERROR_CODE).isNotNull())
                .to("direct:refused")
                .otherwise()
                .to("direct:table");

        from("direct:contract-broken").setBody(simple("contract-broken\n" + ERROR));
        from("direct:not-a-query").setBody(simple("not-a-query\n" + ERROR));
        from("direct:refused").setBody(simple("refused\n" + ERROR));
        from("direct:table").setBody(simple("table\n${bodyAs(String)}"));
    }

    public static void main(String[] recipeFiles) throws Exception {
        try (CamelContext camel = new DefaultCamelContext()) {
            camel.addRoutes(new BranchingRoute());
            camel.start();
            ProducerTemplate sender = camel.createProducerTemplate();
            for (String file : recipeFiles) {
                String reply = requireNonNull(sender.requestBody("direct:recipes", new File(file), String.class));
                System.out.println(file + " -> " + reply.indent(2).strip() + "\n");
            }
        }
    }
}
