package io.github.cameltransform.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiPagesIT {
    @Test
    void everyPageIsInTheTableWithItsUrl(@TempDir Path directory) throws Exception {
        try (Script script = Script.start(directory, "api-pages")) {
            assertThat(script.outputOnSuccess().replaceAll("http://127\\.0\\.0\\.1:\\d+", ""))
                    .endsWith("""
                    id,name,height_m,as_of,page_url
                    007,Harbour,,2024-05-01,/stations?page=1
                    012,Mill,,2024-05-01,/stations?page=1
                    031,Ridge,412.50,2024-05-01,/stations?page=2
                    044,Weir,,2024-05-01,/stations?page=2
                    058,Tarn,630.00,2024-05-02,/stations?page=3
                    """);
        }
    }
}
