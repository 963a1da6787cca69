package io.github.cameltransform.internal.source.stage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.RowFault;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.values.ValueType;
import io.github.cameltransform.internal.recipe.RowRules;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds a source's rows to its rules. A good row goes on with its typed cells normalized. A bad one is rejected, or
 * fails the run.
 */
final class RowGate implements RowSink {
    private final RowRules rules;
    private final InputFormat format;
    private final RowSink next;
    private final BadRows bad;
    /** Those that the reader has not applied. */
    private final Set<String> nulls;

    private final List<String> names = new ArrayList<>();
    private final List<@Nullable ValueType> types = new ArrayList<>();
    private final List<@Nullable Cell> normalized = new ArrayList<>();
    private SourceErrors errors;

    RowGate(SourceDefinition source, InputFormat format, SourceErrors errors, BadRows bad, RowSink next) {
        this.rules = source.rules();
        this.format = format;
        this.errors = errors;
        this.bad = bad;
        this.next = next;
        this.nulls = Set.copyOf(Formats.unappliedNulls(format, source.options()));
    }

    /** The sink itself, if there is no rule to hold rows to. */
    RowSink orBypass() {
        return rules.isStated() ? this : next;
    }

    void startPage(SourceDefinition.Page page, SourceErrors ofPage) {
        bad.startPage(page.id().orElse(page.path()));
        errors = ofPage;
    }

    @Override
    public int column(String name) {
        return placed(name, next.column(name));
    }

    @Override
    public int trailingColumn(String name) {
        return placed(name, next.trailingColumn(name));
    }

    private int placed(String name, int place) {
        if (place == names.size()) {
            ExpectedColumns.requireOtherThanLine(name, rules, errors);
            names.add(name);
            types.add(rules.typeOf(name).orElse(null));
        }
        return place;
    }

    @Override
    public boolean tracksRows() {
        return true;
    }

    @Override
    public boolean rejects() {
        return rules.rejects();
    }

    @Override
    public void add(List<@Nullable Cell> row, InputRow input) {
        List<BadRows.Problem> problems = null;
        normalized.clear();
        for (int i = 0; i < row.size(); i++) {
            Cell cell = row.get(i);
            ValueType type = cell == null ? null : types.get(i);
            if (cell != null && cell.kind() == Cell.Kind.JSON && type != null && type.isScalar()) {
                cell = Formats.asScalar(format, cell);
            }
            if (cell == null || type == null) {
                normalized.add(cell);
            } else if (isNull(cell, type)) {
                normalized.add(null);
            } else {
                String text = type.normalized(cell);
                if (text == null) {
                    problems = problems == null ? new ArrayList<>() : problems;
                    problems.add(misfit(names.get(i), cell, type, input));
                } else {
                    normalized.add(new Cell(cell.kind(), text));
                }
            }
        }
        if (problems == null) {
            next.add(normalized, input);
        } else {
            bad.add(input.line(), textOf(row, input), problems);
        }
    }

    @Override
    public void reject(List<@Nullable Cell> row, InputRow input, RowFault fault, String message) {
        bad.add(input.line(), textOf(row, input), List.of(new BadRows.Problem(fault, null, null, message)));
    }

    /** In a format that has both, an empty string is not NULL. */
    private boolean isNull(Cell cell, ValueType type) {
        return !nulls.isEmpty()
                && nulls.contains(cell.text())
                && !(cell.text().isEmpty() && type.type().equals(SqlType.VARCHAR));
    }

    private BadRows.Problem misfit(String column, Cell cell, ValueType type, InputRow input) {
        String message = Cell.quoted(cell.text()) + " " + type.misfit(cell) + ".";
        if (!rules.rejects()) {
            throw errors.error(
                            "cannot be read at line " + input.line() + ", column " + column + ": " + message
                                    + " Mend the value or the source's types, or state on_bad_row: reject to set such rows aside.")
                    .withLine(input.line())
                    .withColumn(column)
                    .exception();
        }
        return new BadRows.Problem(RowFault.TYPE, column, cell.text(), message);
    }

    /** A row that did not come as text is shown as JSON, with the cells that it has. */
    private String textOf(List<@Nullable Cell> row, InputRow input) {
        String text = input.text();
        if (text != null) {
            return text;
        }
        ObjectNode json = Json.object();
        for (int i = 0; i < row.size(); i++) {
            Cell cell = row.get(i);
            if (cell != null) {
                String name = i < names.size() ? names.get(i) : Names.unused("column" + i, names);
                switch (cell.kind()) {
                    case NUMBER, BOOLEAN, JSON -> json.putRawValue(name, new RawValue(cell.text()));
                    default -> json.put(name, cell.text());
                }
            }
        }
        return Json.text(json);
    }
}
