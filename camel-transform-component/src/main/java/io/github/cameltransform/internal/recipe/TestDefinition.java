package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.internal.document.Document;
import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.support.Texts;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A test as a recipe or a project's test file states it.
 *
 * @param model the model or the table that it tests. It is empty if a recipe's test names none
 */
public record TestDefinition(String name, int line, String model, List<Given> given, List<Row> expect) {
    /** Rows in place of a source's or a table's own. */
    public record Given(String name, List<Row> rows) {
        /** The names that any row has, in order of first appearance. */
        public List<String> columns() {
            return Row.columnsOf(rows);
        }
    }

    public record Row(List<Cell> cells) {
        public static List<String> columnsOf(List<Row> rows) {
            Set<String> seen = new HashSet<>();
            return rows.stream()
                    .flatMap(row -> row.cells.stream().map(Cell::column))
                    .filter(name -> seen.add(Names.key(name)))
                    .toList();
        }

        /** Nothing, for NULL and for a column that the row leaves out. */
        public Optional<Cell> valueOf(String column) {
            return cells.stream()
                    .filter(cell -> Names.key(cell.column()).equals(Names.key(column))
                            && !cell.json().equals("null"))
                    .findFirst();
        }
    }

    /** The text is a scalar as it is spelled, and a list or a mapping as JSON. */
    public record Cell(String column, String text, String json) {}

    /** Of a project's file. Every problem is added, and the tests that have one are left out. */
    public static List<TestDefinition> readAll(String text, Problems problems) {
        return problems.attempt(() -> Member.root(new Document(text, "the file"), problems)
                        .map(root -> root.members("tests").list("tests", TestDefinition::ofModel))
                        .orElse(List.of()))
                .orElse(List.of());
    }

    static TestDefinition ofRecipe(Member member) {
        return ofRecipe(member, member.members("name", "table", "given", "expect"));
    }

    private static TestDefinition ofRecipe(Member member, Member.Members test) {
        return read(member, test, test.optional("table").map(Member::name).orElse(""));
    }

    private static TestDefinition ofModel(Member member) {
        Member.Members test = member.members("name", "model", "given", "expect");
        return read(member, test, test.required("model").name());
    }

    private static TestDefinition read(Member member, Member.Members test, String model) {
        return new TestDefinition(
                test.required("name").name(),
                member.line(),
                model,
                test.optional("given")
                        .map(given -> given.entries((name, rows) -> new Given(name, rows.list(TestDefinition::row))))
                        .orElse(List.of()),
                test.required("expect").list(TestDefinition::row));
    }

    private static Row row(Member member) {
        return new Row(member.entries((column, value) -> {
            if (column.isEmpty() || !Texts.isStorable(column)) {
                throw member.invalid("has a key that is empty or cannot be stored, so it names no column. Rename it.");
            }
            return new Cell(column, value.isNull() ? "" : value.textOrJson(), value.json());
        }));
    }
}
