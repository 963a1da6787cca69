package io.github.cameltransform.starter.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;

/** One module serves Spring Boot and the command line, and neither may carry the other's libraries. */
class DependenciesIT {
    @Test
    void aProjectThatDependsOnTheStarterInheritsOnlyTheComponentAndWhatItNeeds() throws Exception {
        assertThat(handedOnBy("pom.xml")).containsExactly("camel-transform-component");
        assertThat(handedOnBy("../pom.xml")).containsExactly("jspecify");
        assertThat(handedOnBy("../camel-transform-component/pom.xml"))
                .contains("duckdb_jdbc")
                .doesNotContain(
                        "picocli",
                        "slf4j-simple",
                        "camel-main",
                        "camel-yaml-dsl",
                        "camel-jackson",
                        "camel-management",
                        "micrometer-core");
    }

    @Test
    void theRunnableJarHoldsMonitoringAndNoSpring() throws IOException {
        try (ZipFile jar = new ZipFile("target/camel-transform.jar")) {
            List<String> names = jar.stream().map(ZipEntry::getName).toList();

            assertThat(names.stream()
                            .filter(name ->
                                    name.matches("org/springframework/.*|META-INF/spring.*|.*/starter/spring/.*")))
                    .isEmpty();
            assertThat(List.of(
                            "io/micrometer/core/instrument/MeterRegistry.class",
                            "org/apache/camel/management/JmxManagementStrategy.class",
                            "org/apache/camel/impl/health/DefaultHealthCheckRegistry.class"))
                    .allMatch(names::contains);
        }
    }

    private static List<String> handedOnBy(String pom) throws Exception {
        NodeList artifacts = (NodeList) XPathFactory.newInstance()
                .newXPath()
                .evaluate(
                        "(/project | //profile)/dependencies/dependency[not(optional='true' or scope='test' or scope='provided')]/artifactId",
                        DocumentBuilderFactory.newInstance()
                                .newDocumentBuilder()
                                .parse(new File(pom)),
                        XPathConstants.NODESET);
        return IntStream.range(0, artifacts.getLength())
                .mapToObj(i -> artifacts.item(i).getTextContent())
                .toList();
    }
}
