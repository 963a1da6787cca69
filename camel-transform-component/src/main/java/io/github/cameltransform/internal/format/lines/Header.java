package io.github.cameltransform.internal.format.lines;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Where a table starts in a CSV file or a sheet, and what its columns are called.
 *
 * @param line the header; in a file without one, the first row
 * @param names without the unnamed columns at the end
 */
public record Header(Line line, List<String> names, List<Line> titles) {
    private static final Pattern PADDING = Pattern.compile("^[\\s\\p{Z}\\uFEFF]+|(?<![\\s\\p{Z}])[\\s\\p{Z}]++$");

    public static Header at(Head head, int titleCount) {
        Line line = head.entries().get(titleCount).line();
        List<String> names = new ArrayList<>();
        for (Cell cell : line.cells()) {
            names.add(cell == null ? "" : name(cell.text()));
        }
        while (names.size() > 1 && names.get(names.size() - 1).isEmpty()) {
            names.remove(names.size() - 1);
        }
        return new Header(
                line,
                numbered(names),
                head.entries().subList(0, titleCount).stream()
                        .map(Head.Entry::line)
                        .toList());
    }

    /** For a file without a header. */
    public static Header absent(Head head) {
        Line first = head.entries().get(0).line();
        return new Header(first, numbered(Collections.nCopies(first.cells().size(), "")), List.of());
    }

    public void requireSoundNames(SourceErrors errors, String cure) {
        if (line.cells().stream().anyMatch(cell -> cell != null && cell.text().indexOf('\0') >= 0)) {
            throw errors.invalidAt(
                    line.number(),
                    "the first line holds NUL characters. State the file's encoding as csv.encoding, such as UTF-16LE.");
        }
        for (String name : Names.repeated(names)) {
            throw errors.invalidAt(line.number(), "two columns are named " + name + ". Rename one, or " + cure);
        }
    }

    public Optional<String> warning() {
        return Optional.of(titles)
                .filter(lines -> !lines.isEmpty())
                .map(lines -> lines.stream()
                        .map(title -> "line " + title.number() + " (" + title.preview() + ")")
                        .collect(joining(", ", "title lines above the header were skipped: ", "")));
    }

    // After a space, a quote does not open a cell, so the quotes of such a name are still in it.
    private static String name(String cell) {
        String name = PADDING.matcher(cell).replaceAll("");
        return cell.startsWith(" ") && name.matches("\"[^\"]*\"") ? name.substring(1, name.length() - 1) : name;
    }

    private static List<String> numbered(List<String> names) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> names.get(i).isEmpty() ? "column" + i : names.get(i))
                .toList();
    }
}
