package io.github.cameltransform.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupplierExportIT {
    private static final String TABLE = """
            sku,article,price,stock,delivered
            A-100,Hex bolt M8,0.35,12000,2024-03-04
            A-101,Washer; zinc,0.08,,2024-03-05
            B-200,Bench drill,1249.50,7,2024-03-18
            B-201,"Pipe 3/4"" steel",12.90,340,
            """;
    private static final String REJECTS = """
            sku,article,price,stock,delivered,failed_check
            C-300,Workbench,,2,2024-03-01,no_nulls(price)
            C-301,Vice,89.00,-3,2024-03-12,stock >= 0
            """;

    @Test
    void writesAndPrintsTheTableAndItsRejects(@TempDir Path directory) throws Exception {
        try (Script script = Script.start(directory, "supplier-export")) {
            assertThat(script.outputWithWarnings())
                    .containsSubsequence(
                            "Nordwerk price list",
                            "2 rows rejected",
                            "price_list.csv\n" + TABLE.indent(2),
                            "price_list.rejects.csv\n" + REJECTS.indent(2));
        }
        assertThat(Path.of("target/supplier-export/price_list.csv")).hasContent(TABLE);
        assertThat(Path.of("target/supplier-export/price_list.rejects.csv")).hasContent(REJECTS);
    }
}
