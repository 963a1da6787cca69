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
            D-402,Gloves,3.95,80,2024-03-20
            """;
    private static final String PROBLEMS = """
            line,column,value,message
            10,price,,Every article needs a price.
            11,stock,-3,The stock cannot be negative.
            12,Delivered,31/04/2024,""\"31/04/2024"" is not a date that exists."
            12,Price,on request,""\"on request"" is not a number."
            13,,,"The row has 3 cells, but must have 5."
            """;

    @Test
    void answersWithAWorkbookOfProblems(@TempDir Path directory) throws Exception {
        try (Script script = Script.start(directory, "supplier-export")) {
            assertThat(script.outputWithWarnings())
                    .containsSubsequence(
                            "Nordwerk price list",
                            "2 rows rejected",
                            "price_list.xlsx\n" + TABLE.indent(2),
                            "problems.xlsx\n" + PROBLEMS.indent(2));
        }
        assertThat(Path.of("target/supplier-export/problems.xlsx")).isNotEmptyFile();
    }
}
