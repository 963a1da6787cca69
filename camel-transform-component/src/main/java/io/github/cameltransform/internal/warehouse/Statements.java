package io.github.cameltransform.internal.warehouse;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.run.QueryResult;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.sql.Allowance;
import io.github.cameltransform.internal.sql.Fragment;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.support.Texts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs the SELECTs of a message on a database. */
public record Statements(Warehouses warehouses) {

    /** All are vetted before the first runs. The result is that of the last. */
    public Table execute(Path file, String statements, RunOptions options, Workspace workspace) {
        List<Fragment> texts = Fragment.of(statements).statements();
        if (texts.isEmpty() || !Texts.isStorable(statements)) {
            throw ErrorCode.TRANSFORM_PLAN_INVALID
                    .error("the message holds no statement, or a NUL character. Send SQL as text.")
                    .exception();
        }
        // A query makes no file: a missing database is an empty one.
        boolean exists = Files.exists(file);
        Sandbox session = exists ? warehouses.connect(warehouses.at(file), workspace) : warehouses.inMemory(workspace);
        Vetter vetter = warehouses.vetter();
        Allowance allowance = Allowance.ofDatabase(Allowance.OwnFunctions.of(warehouses.functions())
                .plus(StoredMacros.asFunctions(StoredMacros.read(session))));
        Set<String> tables = Tables.kinds(session).keySet();
        List<Select> selects = new ArrayList<>();
        for (Fragment text : texts) {
            Snippet snippet = new Snippet("statement " + (selects.size() + 1), Optional.empty(), text.text());
            Select select = vetter.parser().parse(snippet, allowance.functions().tables());
            for (String key : vetter.vet(select, allowance).readsOrThrow(new Problems())) {
                if (!tables.contains(key)) {
                    TransformError unknown = select.unknownTable(key, tables);
                    throw (exists
                                    ? unknown
                                    : unknown.withDetail(unknown.detail() + " There is no database at " + file + "."))
                            .exception();
                }
            }
            selects.add(select);
        }
        QueryResult result = new QueryResult("table", options, workspace);
        return selects.stream()
                .map(select -> result.of(select, List.of(), session, vetter.engineVersion()))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }
}
