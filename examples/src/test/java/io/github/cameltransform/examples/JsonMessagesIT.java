package io.github.cameltransform.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonMessagesIT {
    @Test
    void paidOrdersComeOutReshapedAndABadOneIsSetAside(@TempDir Path work) throws Exception {
        try (Script script = Script.start(work, "json-messages")) {
            assertThat(script.outputOnSuccess())
                    .containsSubsequence(
                            "paid/1-paid.json\n  {\"id\":1,\"country\":\"NO\",\"line_count\":2,\"total\":20.00}",
                            "paid/4-batch.json\n  [{\"id\":5,\"country\":null,\"line_count\":1,\"total\":4.50},{\"id\":4,",
                            "refused/3-bad-price.json",
                            "CONVERSION_ERROR")
                    .doesNotContain("2-open");
        }
    }
}
