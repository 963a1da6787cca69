package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.sql.Query;
import java.util.stream.IntStream;

/** The statement that runs a transform's body over some changes of its source, and puts what comes of each in its target's log. */
record Evaluation(Transform.Definition definition, Body body, LiveTable source, LiveTable target) {
    private static final String CHANGES = "\"the.changes\"";
    private static final String OUT = "\"the.out\"";

    Query staging(String changes, Ledger.Changes kind) {
        String columns = LiveTable.list(definition.columns());
        String upserts = "select " + columns + ", " + Body.FROM_POSITION + ", 'upsert' as _op from " + OUT;
        // The OFFSET keeps the body's filter off rows that are not among these changes.
        return new Query()
                .add("insert into " + target.log() + " (" + columns + ", _position, _op) with " + CHANGES + " as ("
                        + changes + "), "
                        + identifier(source.name().name()) + " as (select " + source.columnList() + ", _position from "
                        + CHANGES
                        + " where _op = 'upsert' offset 0), " + OUT + " as (select * from ")
                .add(body.numbered())
                .add(") select " + columns + ", " + target.position() + " + row_number() over (order by "
                        + Body.FROM_POSITION + "), _op from ("
                        + (kind == Ledger.Changes.UPSERTS ? upserts : withRetractions(upserts)) + ")");
    }

    // A change that gives no row is a delete, if the target has its key just then.
    private String withRetractions(String upserts) {
        String key = IntStream.range(0, target.key().size())
                .mapToObj(i -> identifier(definition.keyOrigins().get(i)) + " as "
                        + identifier(target.key().get(i)))
                .collect(joining(", "));
        String deletes = "select " + key + ", _position as " + Body.FROM_POSITION + ", 'delete' as _op from " + CHANGES
                + " where _position not in (select " + Body.FROM_POSITION + " from " + OUT + ")";
        return "select * from (select *, lag(_op) over (partition by " + LiveTable.list(target.key()) + " order by "
                + Body.FROM_POSITION
                + ") as \"the.previous\" from (" + upserts + " union all by name " + deletes + ")) as c"
                + " where _op = 'upsert' or coalesce(\"the.previous\" = 'upsert', exists (select 1 from "
                + target.name().sql() + " as t where "
                + target.sameKey("t", "c") + "))";
    }
}
