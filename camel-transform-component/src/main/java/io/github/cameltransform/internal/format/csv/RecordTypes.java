package io.github.cameltransform.internal.format.csv;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.format.lines.LayoutGuess;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The codes in a file whose every line starts with its type, such as H for the head, D for a row and T for the trailer. */
final class RecordTypes {
    private static final int MOST_TYPES = 12;
    private static final Pattern CODE = Pattern.compile("[A-Z0-9]{1,7}");
    private static final Pattern HEAD = Pattern.compile("F?H|HD|HDR|HEAD|HEADER");
    private static final Pattern TRAILER = Pattern.compile("F?T|F|Z|TR|TRL|TLR|FTR|EOF|END|TRAILER|FOOTER");

    private final Map<String, Type> types = new LinkedHashMap<>();
    private boolean possible = true;
    private String lastCode = "";

    private static final class Type {
        private final Line first;
        private long lines;
        private boolean uniform = true;

        Type(Line first) {
            this.first = first;
        }

        String code() {
            return first.text(0);
        }

        int cells() {
            return first.cells().size();
        }
    }

    void accept(Line line) {
        if (possible && line.filledWidth() > 0) {
            lastCode = line.text(0);
            possible = CODE.matcher(lastCode).matches() && types.size() <= MOST_TYPES;
            Type type = types.computeIfAbsent(lastCode, code -> new Type(line));
            type.lines++;
            type.uniform &= type.cells() == line.cells().size();
        }
    }

    /** Picks the type that has the most cells, if the file has types. */
    boolean addTo(ObjectNode options, List<String> notes, String delimiter) {
        if (!possible || types.size() < 2) {
            return false;
        }
        Type head = types.values().iterator().next();
        boolean isHeaded = HEAD.matcher(head.code()).matches();
        boolean isFramed = isHeaded && TRAILER.matcher(lastCode).matches();
        Type rows = types.values().stream()
                .filter(type -> !(isHeaded && head.lines == 1 && type.equals(head))
                        && !(isFramed && type.lines == 1 && type.code().equals(lastCode)))
                .max(Comparator.comparingLong(type -> type.lines * type.cells()))
                .orElse(head);
        boolean differInLength = types.values().stream().allMatch(type -> type.uniform)
                && head.cells() != rows.cells()
                && (rows.lines > 1 || isHeaded)
                && (isHeaded || head.first.isLike(head.first))
                && types.values().stream()
                                .filter(type -> type.cells() == rows.cells())
                                .count()
                        <= 2;
        if (!isFramed && !differInLength) {
            return false;
        }
        boolean isQuoted = requireNonNull(rows.first.cells().get(0)).kind() == Cell.Kind.STRING;
        options.put(
                "only",
                isQuoted
                        ? '"' + rows.code() + '"'
                        : rows.code() + (delimiter.equals(CsvSyntax.WHITESPACE) ? " " : delimiter));
        List<String> names = new ArrayList<>(List.of("record_type"));
        Line top = head.first;
        boolean namesColumns = !head.equals(rows)
                && head.cells() == rows.cells()
                && top.filledWidth() == head.cells()
                && !top.isLike(top);
        IntStream.range(1, namesColumns ? head.cells() : 1)
                .forEach(i -> names.add(top.text(i).strip()));
        if (rows.uniform && !options.has("names")) {
            LayoutGuess.distinct(names, rows.cells()).forEach(options.putArray("names")::add);
        }
        notes.add("Each line starts with its type, and only those of type " + rows.code()
                + " are read. For another, run init with --set csv.only=TYPE.");
        types.values().stream()
                .filter(type -> !type.equals(rows))
                .forEach(type -> notes.add("Left out: " + Names.counted(type.lines, "line") + " of type " + type.code()
                        + ", such as line " + type.first.number() + ": " + type.first.preview()));
        return true;
    }
}
