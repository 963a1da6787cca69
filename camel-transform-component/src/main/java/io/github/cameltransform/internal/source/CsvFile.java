package io.github.cameltransform.internal.source;

import static io.github.cameltransform.internal.support.Quote.literal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.support.Names;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Clean CSV: UTF-8, commas and one header line. DuckDB reads it where it lies, and guesses nothing. */
final class CsvFile {
    private static final int MAX_LINE_BYTES = 2_000_000;
    private static final Pattern DUCKDB_LINE = Pattern.compile("CSV Error on Line: (\\d+)");
    private static final Pattern DUCKDB_WIDTH = Pattern.compile("\nExpected Number of Columns: (\\d+) Found: (\\d+)\n");

    private CsvFile() {}

    static List<String> header(Path file, SourceErrors errors) {
        try (BufferedReader text = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            text.mark(1);
            if (text.read() != '\uFEFF') {
                text.reset();
            }
            List<String> names = CsvReader.builder()
                    .skipEmptyLines(false)
                    .maxBufferSize(MAX_LINE_BYTES)
                    .ofCsvRecord(text)
                    .stream()
                    .findFirst()
                    .orElseThrow(() -> errors.invalid("cannot be read: the file is empty. It needs at least a header."))
                    .getFields()
                    .stream()
                    .map(String::strip)
                    .toList();
            if (names.stream()
                    .anyMatch(name -> name.isEmpty() || name.chars().anyMatch(c -> c < ' ' || c == '\uFFFD'))) {
                throw errors.invalidAt(
                        1, "a column's name is empty or is not text in the UTF-8 encoding. Name every column.");
            }
            for (String name : Names.repeated(names)) {
                throw errors.invalidAt(1, "two columns are named " + name + ". Rename one.");
            }
            return names;
        } catch (CsvParseException e) {
            throw errors.invalidAt(1, "the header is not CSV. Check its quotes.");
        } catch (IOException e) {
            throw errors.unreadable(e);
        }
    }

    static String select(Path name, List<String> columns) {
        String types =
                columns.stream().map(column -> literal(column) + ": 'VARCHAR'").collect(joining(", ", "{", "}"));
        return "select * from read_csv(" + literal(name) + ", columns = " + types
                + ", auto_detect = false, header = true, delim = ',',"
                + " quote = '\"', escape = '\"', compression = 'none', hive_partitioning = false, buffer_size = "
                + 2 * MAX_LINE_BYTES + ", max_line_size = " + MAX_LINE_BYTES + ")";
    }

    static TransformException explain(String duckDbWords, SourceErrors errors) {
        Matcher width = DUCKDB_WIDTH.matcher(duckDbWords);
        String cause;
        if (width.find()) {
            cause = "the header has " + width.group(1) + " cells, but this row has " + width.group(2)
                    + ". Mend the row.";
        } else if (duckDbWords.contains("unterminated quote")) {
            cause = "a quote is not closed. Close it, and double any quote inside the cell.";
        } else if (duckDbWords.contains("Invalid unicode")) {
            cause = "the bytes are not in the UTF-8 encoding. Save the file as UTF-8.";
        } else {
            cause = "it is not CSV with one kind of line end and lines under 2 MB. Save it again.";
        }
        Matcher line = DUCKDB_LINE.matcher(duckDbWords);
        return line.lookingAt()
                ? errors.invalidAt(Long.parseLong(line.group(1)), cause)
                : errors.invalid("cannot be read: " + cause);
    }
}
