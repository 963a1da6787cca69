package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.internal.document.Document;
import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.support.Problems;
import java.util.List;
import java.util.Optional;

/** What a contract file promises of one model. */
public record ContractDefinition(
        String name,
        String model,
        int line,
        CheckDefinition.OnFailure severity,
        List<String> assertions,
        List<ContractedColumn> columns) {

    /** The type is a table type of a recipe's, or one of DuckDB's. */
    public record ContractedColumn(String name, Optional<String> type, boolean nullable) {}

    /** Every problem is added, and the contracts that have one are left out. */
    public static List<ContractDefinition> readAll(String text, Problems problems) {
        return problems.attempt(() -> Member.root(new Document(text, "the file"), problems)
                        .map(root -> root.members("contracts").list("contracts", ContractDefinition::read))
                        .orElse(List.of()))
                .orElse(List.of());
    }

    private static ContractDefinition read(Member member) {
        Member.Members contract = member.members("name", "description", "model", "severity", "assertions", "columns");
        String model = contract.required("model").name();
        boolean warns = contract.optional("severity")
                .filter(severity -> severity.oneOf("error", "warn").equals("warn"))
                .isPresent();
        return new ContractDefinition(
                contract.optional("name").map(Member::name).orElse(model),
                model,
                member.line(),
                warns ? CheckDefinition.OnFailure.WARN : CheckDefinition.OnFailure.FAIL,
                contract.list("assertions", assertion -> assertion.name().strip()),
                contract.list("columns", ContractDefinition::column));
    }

    private static ContractedColumn column(Member member) {
        Member.Members column = member.members("name", "type", "nullable", "description");
        return new ContractedColumn(
                column.required("name").name(),
                column.optional("type").map(Member::name),
                column.optional("nullable").map(Member::flag).orElse(true));
    }
}
