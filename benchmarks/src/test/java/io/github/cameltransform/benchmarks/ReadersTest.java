package io.github.cameltransform.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each comparison of readers agrees over the same data, and notices one changed cell. */
class ReadersTest {
    private static final int ROWS = 200;

    @TempDir
    Path directory;

    @Test
    void aCleanCsv() throws Exception {
        assertAgreesUntilACellChanges(ReadCleanCsv.unverified(ROWS));
    }

    @Test
    void aCleanCsvVerified() throws Exception {
        assertAgreesUntilACellChanges(ReadCleanCsv.verified(ROWS));
    }

    @Test
    void aWorkbookAsTheEngineWritesIt() throws Exception {
        assertAgreesUntilACellChanges(ReadWorkbook.inline(ROWS));
    }

    @Test
    void aWorkbookAsASpreadsheetSavesIt() throws Exception {
        assertAgreesUntilACellChanges(ReadWorkbook.saved(ROWS));
    }

    @Test
    void fixedWidth() throws Exception {
        assertAgreesUntilACellChanges(ReadFixedWidth.comparison(ROWS));
    }

    @Test
    void aCollection() throws Exception {
        assertAgreesUntilACellChanges(Growth.ofPages(ROWS / SalesPages.ROWS));
    }

    @ParameterizedTest
    @EnumSource
    void everyOtherKindOfFile(SalesFile kind) throws Exception {
        assertAgreesUntilACellChanges(Growth.ofRows(kind, ROWS));
    }

    private void assertAgreesUntilACellChanges(Comparison comparison) throws Exception {
        try (Comparison.Contest contest = comparison.setUp().in(directory)) {
            contest.baseline();
            contest.candidate();
            assertThat(contest.outputsAgree()).isTrue();

            Path clean = SalesCsv.in(directory, ROWS);
            Files.writeString(clean, Files.readString(clean).replaceFirst("paid", "owed"));
            contest.baseline();
            assertThat(contest.outputsAgree()).isFalse();
        }
    }
}
