package io.github.cameltransform.internal.format.xlsx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.runtime.Supervisor;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import io.github.cameltransform.internal.table.DeclaredColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XlsxWriterTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(textBlock = """
            STRING, =1+1, STRING =1+1
            JSON, 7, STRING 7
            BOOLEAN, false, BOOLEAN false
            INTEGER, -999999999999999, NUMBER -999999999999999
            INTEGER, 9007199254740993, STRING 9007199254740993
            DECIMAL, 1.500000000000000000, NUMBER 1.5
            DECIMAL, 0.1234567890123456, STRING 0.1234567890123456
            FLOAT, 1e+300, NUMBER 1E+300
            FLOAT, NaN, STRING NaN
            FLOAT, -Infinity, STRING -Infinity
            DATE, 1900-03-01, TEMPORAL 1900-03-01
            DATE, 1900-02-28, STRING 1900-02-28
            DATE, +10000-01-01, STRING +10000-01-01
            TIMESTAMP, 2024-03-01T00:00:00Z, TEMPORAL 2024-03-01T00:00:00
            TIMESTAMP, 9999-12-31T23:59:59.999Z, TEMPORAL 9999-12-31T23:59:59.999
            TIMESTAMP, 2024-03-01T10:00:00.0001Z, STRING 2024-03-01T10:00:00.0001Z
            """)
    void valuesSurvive(ColumnType type, String value, String read) {
        assertThat(XlsxReading.lines(write("t", List.of(column(type)), 1, value)))
                .containsExactly("1: STRING c", "2: " + read);
    }

    @Test
    void awkwardTextSurvives() {
        String text = " <&]]>\r\n\t\0\uFFFF😀 _x0041_x0042_ _x0041\1 ";
        assertThat(XlsxReading.lines(write("t", Collections.nCopies(3, column(ColumnType.STRING)), 1, text, null, "")))
                .endsWith("2: STRING " + text + "|null|STRING ");
    }

    @Test
    void holdsNothingOfTheHost() throws IOException {
        try (ZipFile zip = new ZipFile(
                write("t", List.of(column(ColumnType.DECIMAL)), 1, "1.50").toFile())) {
            assertThat(zip.stream()).allSatisfy(entry -> {
                assertThat(entry.getMethod()).isEqualTo(ZipEntry.STORED);
                assertThat(entry.getTimeLocal()).isEqualTo(LocalDateTime.of(2000, 1, 1, 0, 0));
                assertThat(entry.getExtra()).isNull();
            });
        }
    }

    @ParameterizedTest
    @CsvSource({
        "a/b&c, a_b&amp;c",
        "history, history_",
        "a123456789b123456789c123456789def, a123456789b123456789c123456789d"
    })
    void namesTheSheetLegally(String table, String sheet) throws IOException {
        assertThat(Files.readString(write(table, List.of(column(ColumnType.STRING)), 1, "x"), ISO_8859_1))
                .contains("<sheet name=\"" + sheet + "\"");
    }

    @Test
    void refusesWhatASheetCannotHold() {
        DeclaredColumn text = column(ColumnType.STRING);
        assertTooMuch(() -> write("t", List.of(text), 1_048_576, "x"), "1048576 rows");
        assertTooMuch(() -> write("t", Collections.nCopies(16_385, text), 0), "16385 columns");
        assertTooMuch(() -> write("t", List.of(text), 1, "x".repeat(32_768)), "column c");
    }

    private static void assertTooMuch(Executable writing, String cause) {
        TransformError error = assertThrows(TransformException.class, writing).error();
        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_LIMIT_EXCEEDED);
        assertThat(error.detail()).contains(cause, "another format");
    }

    private static DeclaredColumn column(ColumnType type) {
        return new DeclaredColumn("c", type, true, Optional.empty(), Optional.empty());
    }

    private Path write(String table, List<DeclaredColumn> columns, int count, String... row) {
        Path file = directory.resolve("table.xlsx");
        try (Supervisor supervisor = new Supervisor(new ScratchSpace(directory), 1)) {
            return supervisor.run(Limits.defaults(), workspace -> {
                try {
                    XlsxWriter.write(
                            table,
                            columns,
                            count,
                            Collections.nCopies(count, Arrays.asList(row)).iterator(),
                            file,
                            workspace);
                    return file;
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }
}
