package io.github.cameltransform.internal.format.lines;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a table starts in a CSV file or a sheet, and what its columns are called.
 * @param line the header's last row; in a file without one, the first row
 * @param names without the unnamed columns at the end
 * @param firstLine the number of the header's first row
 * @param width the header's cells, unnamed ones too; or the names, if they are stated
 */
public record Header(Line line, List<String> names, List<Line> titles, long firstLine, int width) {
    private static final Pattern PADDING = Pattern.compile("^[\\s\\p{Z}\\uFEFF]+|(?<![\\s\\p{Z}])[\\s\\p{Z}]++$");

    public static Header at(Head head, int titleCount) {
        return of(List.of(head.entries().get(titleCount).line()), head.lines(titleCount));
    }

    /**
     * A name is its column's cells, top down. Above the last row an empty cell continues the one to its left, unless a
     * group starts above it.
     */
    public static Header of(List<Line> rows, List<Line> titles) {
        int width = rows.stream().mapToInt(row -> row.cells().size()).max().orElseThrow();
        List<String> names = new ArrayList<>();
        String[] parts = new String[rows.size()];
        Arrays.fill(parts, "");
        int named = Math.min(1, width);
        for (int column = 0; column < width; column++) {
            boolean newGroup = false;
            for (int row = 0; row < parts.length; row++) {
                String part = name(rows.get(row).text(column));
                newGroup |= !part.isEmpty();
                if (newGroup || row == parts.length - 1) {
                    parts[row] = part;
                }
            }
            named = newGroup ? column + 1 : named;
            names.add(Stream.of(parts).filter(part -> !part.isEmpty()).collect(joining(" ")));
        }
        return new Header(
                rows.get(rows.size() - 1),
                numbered(names.subList(0, named)),
                titles,
                rows.get(0).number(),
                width);
    }

    /** With those names in place of its own, if there are any. */
    Header named(List<String> stated) {
        return stated.isEmpty() ? this : new Header(line, stated, titles, firstLine, stated.size());
    }

    /** For a file without a header. */
    public static Header absent(Head head) {
        Line first = head.entries().get(0).line();
        return new Header(
                first,
                numbered(Collections.nCopies(first.cells().size(), "")),
                List.of(),
                first.number(),
                first.cells().size());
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
