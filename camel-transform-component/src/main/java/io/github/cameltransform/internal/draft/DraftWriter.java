package io.github.cameltransform.internal.draft;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.SchemaFormat;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lays a recipe out as YAML for a person to go on with. */
record DraftWriter(String table, String source, RecipePath path, Guess known, Draft draft) {
    private static final int LINE_WIDTH = 100;
    /** Under text binding they are only for {@code types}. */
    private static final List<String> SPELLING_OPTIONS = List.of("decimal_separator", "thousands_separator");

    String write() {
        return Stream.of(heading(), sources(), transform(), declaration(), nextSteps())
                .map(lines -> String.join("\n", lines) + "\n")
                .collect(joining("\n"));
    }

    private List<String> heading() {
        List<String> lines = new ArrayList<>();
        lines.add(comment("Written from " + draft.options().partRead() + " of " + path.path() + ": "
                + Names.counted(draft.rows(), "row") + "."));
        known.notes().forEach(note -> lines.add(comment(note)));
        draft.options().notes().forEach(note -> lines.add(comment(note)));
        lines.add(comment(
                path.isUnderRoot()
                        ? "The path starts from this recipe's directory, or from --source-root."
                        : "Save this recipe beside that file, or run it with --source " + source + "=FILE."));
        if (draft.rows() > Limits.defaults().maxRows()) {
            lines.add(comment("That is past the usual ceiling: run it with --max-rows " + draft.rows() + "."));
        }
        return lines;
    }

    private List<String> sources() {
        List<String> lines = new ArrayList<>(List.of(
                "sources:",
                "  - name: " + Yaml.scalar(source),
                "    path: " + Yaml.scalar(path.path()),
                "    format: " + draft.format().id(),
                Formats.reader(draft.format()) instanceof SchemaFormat
                        ? "    binding: typed  # the columns keep the file's types"
                        : "    binding: text  # a column that is not in types arrives as the file spells it"));
        draft.warnings().forEach(warning -> lines.add("    " + comment("Note: " + warning + ".")));
        members().forEachEntry((name, value) -> addMember(lines, "    ", name, value));
        lines.add("    # A file that lacks one of these is refused.");
        lines.add("    columns: "
                + wrapped(
                        "    columns: ",
                        draft.columns().stream()
                                .map(column -> Yaml.scalar(column.name()))
                                .toList()));
        if (hasTypes()) {
            lines.add("    # A value that does not fit is refused with its line, and never rounded.");
            lines.add("    # With on_bad_row: reject, its row is set aside and the others go on.");
            lines.add("    types:");
            draft.columns()
                    .forEach(column -> column.stated().ifPresent(type -> {
                        column.notes().forEach(note -> lines.add("      " + comment(note)));
                        lines.add("      " + Yaml.scalar(column.name()) + ": "
                                + type.format()
                                        .map(format ->
                                                "{type: " + type.name() + ", format: " + Yaml.quoted(format) + "}")
                                        .orElse(type.name()));
                    }));
        }
        return lines;
    }

    private boolean hasTypes() {
        return draft.columns().stream().anyMatch(column -> column.stated().isPresent());
    }

    /** What the reader reports, and then whatever else was stated or guessed. */
    private ObjectNode members() {
        ObjectNode members = Guess.of(draft.options().member(), draft.options().values(), List.of())
                .and(known)
                .members();
        members.remove("format");
        members.forEach(member -> {
            if (member instanceof ObjectNode options) {
                options.remove(SPELLING_OPTIONS);
            }
        });
        if (hasTypes() && !draft.spelling().equals(Spelling.PLAIN)) {
            ObjectNode csv = members.withObjectProperty("csv")
                    .put("decimal_separator", String.valueOf(draft.spelling().decimalSeparator()));
            draft.spelling().thousandsSeparator().ifPresent(mark -> csv.put("thousands_separator", mark.toString()));
        }
        return members;
    }

    private void addMember(List<String> lines, String indent, String name, JsonNode value) {
        String key = indent + Yaml.scalar(name) + ":";
        if (value.isObject() && !value.isEmpty()) {
            lines.add(key);
            value.forEachEntry((inner, part) -> addMember(lines, indent + "  ", inner, part));
        } else if (!value.isObject()) {
            String text = value.isArray()
                    ? wrapped(
                            key + " ",
                            value.valueStream().map(DraftWriter::yaml).toList())
                    : yaml(value);
            lines.add(key + " " + text + (indent.length() == "      ".length() ? meaningOf(name) : ""));
        }
    }

    private List<String> transform() {
        List<String> sql = new ArrayList<>(List.of("select"));
        for (DraftColumn column : draft.columns()) {
            if (column.stated().isEmpty()) {
                column.notes().forEach(note -> sql.add("  -- " + Yaml.visible(note)));
            }
            String name = identifier(column.name());
            sql.add("  " + (column.sql().equals(name) ? name : column.sql() + " as " + name) + ",");
        }
        sql.set(sql.size() - 1, sql.get(sql.size() - 1).replaceFirst(",\\z", ""));
        sql.add("from " + identifier(source));
        List<String> lines = new ArrayList<>(List.of("transform:", "  engine: duckdb_sql", "  steps:"));
        if (draft.columns().stream()
                .anyMatch(column -> !column.sql().equals(DraftColumn.reference(source, column.name())))) {
            lines.add("    # The casts keep every digit of this file. In another file, a value with more decimals");
            lines.add("    # than its type has would be rounded, and one of another kind would fail the run.");
        }
        lines.add("    - step_id: typed");
        lines.add("      sql: " + Yaml.block(sql, " ".repeat(8)));
        return lines;
    }

    private List<String> declaration() {
        List<String> lines = new ArrayList<>(List.of(
                "table:",
                "  name: " + Yaml.scalar(table),
                "  # Rows are sorted by these columns in order, or first by those listed as grain.",
                "  columns:"));
        draft.columns()
                .forEach(column -> lines.add("    - {name: " + Yaml.scalar(column.name()) + ", type: "
                        + column.type().id() + "}"));
        return lines;
    }

    private List<String> nextSteps() {
        String row = "{" + Yaml.scalar(draft.columns().get(0).name()) + ": null}";
        return List.of(
                "# To go on with: checks hold in every run, and `camel-transform test` runs the tests.",
                "# checks:",
                "#   - row_count > 0",
                "# tests:",
                "#   - name: a missing value stays missing",
                "#     given: {" + Yaml.scalar(source) + ": [" + row + "]}",
                "#     expect: [" + row + "]");
    }

    private String meaningOf(String member) {
        return switch (member) {
            case "skip" ->
                known.members().has("fixed") ? "  # lines above the first row" : "  # lines above the header";
            case "footer" -> "  # what follows the table: how it starts, or its number of lines";
            case "nulls" -> "  # cells that mean no value";
            default -> "";
        };
    }

    private static String yaml(JsonNode value) {

        return value.isTextual() ? Yaml.scalar(value.asText()) : value.asText();
    }

    private static String wrapped(String key, List<String> items) {
        StringBuilder list = new StringBuilder("[");
        int lineStart = -key.length();
        for (String item : items) {
            if (list.length() > 1 && list.length() - lineStart + item.length() > LINE_WIDTH) {
                lineStart = list.append(",\n").length();
                list.append(" ".repeat(key.length() - key.stripLeading().length() + 2));
            } else if (list.length() > 1) {
                list.append(", ");
            }
            list.append(item);
        }
        return list.append(']').toString();
    }

    private static String comment(String text) {
        return "# " + Yaml.visible(text);
    }
}
