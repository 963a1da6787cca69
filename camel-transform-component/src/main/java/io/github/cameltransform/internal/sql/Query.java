package io.github.cameltransform.internal.sql;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A statement of ours that holds users' SELECTs as subqueries, and remembers where each stands. Relations are CTEs, not
 * views: they stream into one another, one that is read twice is bound once, and the sandbox keeps no state.
 */
public final class Query {
    /** An error inside a built-in macro has an offset in the macro's own text. The margin keeps that off any step. */
    static final int MARGIN = 1024;

    private record Span(int start, int end, Select select) {}

    private final StringBuilder sql = new StringBuilder();
    private final List<Span> spans = new ArrayList<>();
    private int bytes;

    public Query() {
        add(" ".repeat(MARGIN));
    }

    /** Appends text of ours. */
    public Query add(String ours) {
        sql.append(ours);
        bytes += ours.getBytes(UTF_8).length;
        return this;
    }

    /** Appends a user's SELECT, in brackets. */
    public Query add(Select select) {
        int start = add("(").bytes;
        spans.add(new Span(start, add(select.body()).bytes, select));
        return add("\n)");
    }

    /** Appends a WITH clause that defines the relations in order. DuckDB binds only those that are read. */
    public Query with(List<Relation> relations) {
        String separator = "with ";
        for (Relation relation : relations) {
            add(separator + identifier(relation.name()) + " as ");
            if (relation instanceof Relation.Source source) {
                add("(" + source.sql() + ")");
            } else if (relation instanceof Relation.Step step && step.select().keepsEveryRow()) {
                add(step.select());
            } else if (relation instanceof Relation.Step step) {
                // Without the OFFSET, the optimiser may run a later step's filter on rows that this one removes.
                add("(select * from ").add(step.select()).add(" offset 0)");
            }
            separator = ", ";
        }
        return add(" ");
    }

    public List<List<String>> runIn(Sandbox sandbox) {
        return sandbox.query(sql.toString());
    }

    /** The error, said of the SELECT in which DuckDB places it; nothing when it gives no place in one. */
    public Optional<TransformError> locate(DuckDbException failure) {
        int offset = failure.position().orElse(-1);
        return spans.stream()
                .filter(span -> offset >= span.start() && offset < span.end())
                .findFirst()
                .map(span -> span.select().pointAt(span.select().snippet().failed(failure), offset - span.start()));
    }
}
