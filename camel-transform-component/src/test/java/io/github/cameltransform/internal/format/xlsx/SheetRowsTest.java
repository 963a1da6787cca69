package io.github.cameltransform.internal.format.xlsx;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.Recipes;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SheetRowsTest {
    private static final String NOTED = """
            Stock|by shop

            as of|March
            shop|item|count
            a|pen|1
            b|ink|2

            Counted|by|hand|twice
            End
            """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            x|y / a|b / 1|2 # skip: 1 # # a,b / 1,2
            a|b / 1|2 /  / 3|4 / | # footer: 1 # # a,b / 1,2
            a|b / 1|2 / Total|=SUM(B2) # footer: 1 # # a,b / 1,2
            a|b / 1|2 / |Source: us / 3|4|5 # footer: Source # # a,b / 1,2
            a / 1|2 / 3||4 # header: false # # column0,column1,column2 / a,, / 1,2, / 3,,4
            1 / 2 # header: false # # column0 / 1 / 2
            1|2 / 3 # header: false, range: "B1:C2" # # column0,column1 / 2,
            1|2 / 3 # header: false, names: [p, q] # # p,q / 1,2 / 3,
            a|a|a / 1|2 # names: [p, q] # # p,q / 1,2
            |2023||2024 / shop|in|out|in / a|1|2|3 # header_rows: 2 # # shop,2023 in,2023 out,2024 in / a,1,2,3
            shop|2023 / |in / a|1|2 # header_rows: 2 # A1:A2 B1:C1 # shop,2023 in,2023 / a,1,2
            Title /  / a|b /  / 1|2 # header_rows: 2 # A1:B1 A3:A4 B3:B4 # a,b / 1,2
            y / h||k / a|b|c / 1|2|3 # header_rows: 3 # A1:C1 # y h a,y h b,y k c / 1,2,3
            p|q / h / 1|2 # header_rows: 2 # A2:B2 # p h,q h / 1,2
            p|q / h / 1|2 # header_rows: 2, names: [m, n] # # m,n / 1,2
            Title / a|b / n|1 / |2 / |3 / s # fill_merged: true # A6:B6 A1:B1 A3:A4 # a,b / n,1 / n,2 / ,3 / s,s
            a|b / n|1 /  / s|2 # fill_merged: true # A2:A3 B4:B5 # a,b / n,1 / n, / s,2 / ,2
            a|b / n|1 /  / |End # fill_merged: true, footer: 1 # A2:A5 B4:B5 # a,b / n,1 / n,
            |a|b / n||1 / ||2 # fill_merged: true, range: "B1:C3" # A2:B3 # a,b / n,1 / n,2
            n|x / |1 / |2 # fill_merged: true, skip: 1, header: false # A1:A3 # column0,column1 / n,1 / n,2
            """)
    void readsTheTableThatIsStated(String grid, String options, String merged, String expected) throws IOException {
        assertThat(String.join(
                        " / ",
                        read(book(grid, merged), "xlsx: {" + options + "}").lines()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            a|b / 1|2 # footer: End # # may be cut short. Send it again, or mend xlsx.footer.
            a|b / 1|2 # skip: 2 # # Mend xlsx.skip, or choose another with xlsx.sheet.
            a|b / 1|2 # names: [p] # # Name them all, or state the table's cells as xlsx.range.
            a|a / 1|2 # # # list the columns' names as xlsx.names.
            a|b / 1|=A2 / 3|4 / End # footer: 1 # # leave the cell out with xlsx.range.
            a|b / 1|2 / Total|=B2 # # # If the table ends above line 3, state xlsx.footer: 1.
            a|b / 1|2|3 / 4|5 / 6|7 # # # Remove it, or state the table's cells as xlsx.range.
            a|b / 1|2 / 3|4 / 5|6 # fill_merged: true # A2:A3 A2:B2 A3:B3 # Unmerge it, or remove xlsx.fill_merged.
            """)
    void refusesWithACure(String grid, String options, String merged, String ending) throws IOException {
        Path book = book(grid, merged);
        assertThat(refusal(book, "xlsx: {" + Objects.toString(options, "") + "}"))
                .endsWith(ending);
    }

    @Test
    void givesTheOptionsThatReadASheetWithNotes() throws IOException {
        Path book = new TestWorkbook().sheet("Stock", NOTED).saveIn(directory);
        assertThat(refusal(book, "xlsx: {}")).endsWith("state xlsx.skip: 3 and xlsx.footer: 2.");
        assertThat(refusal(book, "xlsx: {skip: 3}")).endsWith("above line 8, state xlsx.footer: 2.");
        assertThat(refusal(book, "columns: [count], xlsx: {footer: 2}"))
                .contains("lacks the columns count")
                .endsWith("state xlsx.skip: 3.");
        assertThat(read(book, "xlsx: {skip: 3, footer: 2}").lines())
                .containsExactly("shop,item,count", "a,pen,1", "b,ink,2");
    }

    @Test
    void warnsOnlyOfMergedCellsInTheTable() throws IOException {
        Path book = book("Title / a|b / n|1 / |2 / End", "A1:B1 A5:B5 D3:E3 A3:A4");
        assertThat(read(book, "xlsx: {skip: 1, footer: 1}").warnings())
                .singleElement()
                .asString()
                .contains("A3:A4", "xlsx.fill_merged: true");
        assertThat(read(book, "xlsx: {range: 'A2:B3'}").warnings()).hasSize(1);
        assertThat(read(book, "xlsx: {range: 'B2:B4'}").warnings()).isEmpty();
        assertThat(read(book, "xlsx: {skip: 1, footer: 3}").warnings()).isEmpty();
        assertThat(read(book, "xlsx: {skip: 1, fill_merged: true}").warnings()).isEmpty();
        assertThat(read(book("a||b / 1|2|3", "A1:B1"), "xlsx: {}").warnings())
                .singleElement()
                .asString()
                .contains("xlsx.header_rows");
    }

    @Test
    void badXmlAfterTheRowsDoesNotCostTheTable() throws IOException {
        Path book = new TestWorkbook()
                .sheetXml(
                        "Data",
                        "<worksheet><sheetData><row><c><v>1</v></c></row></sheetData><headerFooter>&P</headerFooter></worksheet>")
                .saveIn(directory);
        assertThat(read(book, "xlsx: {header: false}").lines()).containsExactly("column0", "1");
    }

    @Test
    void initTakesTheFirstVisibleSheetAndListsTheOthers() throws IOException {
        Path book = new TestWorkbook()
                .sheet(".old", "x\n1")
                .sheet("Stock", NOTED)
                .sheet("More", "y\n2")
                .saveIn(directory);
        RunOptions options = RunOptions.defaults().withSourceRoot(directory);
        Recipe recipe = Recipes.ENGINE.draft(
                book, Map.of("xlsx.skip", "3", "xlsx.footer", "Counted", "xlsx.fill_merged", "true"), options);
        assertThat(recipe.text()).contains("sheet: Stock", "'.old' (hidden), 'More'", "fill_merged: true");
        assertThat(Recipes.text(Recipes.ENGINE.run(recipe, options))).isEqualTo("shop,item,count\na,pen,1\nb,ink,2\n");
    }

    private Path book(String grid, String merged) throws IOException {
        return new TestWorkbook()
                .sheet("Data", grid.replace(" / ", "\n"), merged == null ? new String[0] : merged.split(" "))
                .saveIn(directory);
    }

    private String refusal(Path book, String members) {
        TransformError error = Recipes.errorOf(() -> read(book, members));
        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        return error.detail();
    }

    private record Read(List<String> lines, List<String> warnings) {}

    /** The header, and the rows in the sheet's order. */
    private Read read(Path book, String members) {
        Table table = Recipes.ENGINE.run(
                Recipe.of("""
                sources: [{name: t, %s}]
                transform:
                  engine: duckdb_sql
                  steps:
                    - step_id: lines
                      sql: |
                        select 0 as n, array_to_string(json_keys(to_json(t)), ',') as line from (from t limit 1) t
                        union all
                        select row_number() over (), concat_ws(',', unpack(coalesce(columns(*), ''))) from t
                table: {columns: [{name: n, type: integer}, {name: line, type: string}]}
                """.formatted(members)),
                RunOptions.defaults().withoutVerification().withData(SourceData.file(book)));
        return new Read(
                Recipes.rows(table).stream().map(row -> (String) row.get(1)).toList(),
                table.runRecord().warnings());
    }
}
