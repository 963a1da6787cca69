package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.sql.Expression;
import io.github.cameltransform.internal.sql.Fragment;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.sql.VettingPolicy;
import io.github.cameltransform.internal.support.Problems;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Parses the heads that DuckDB lacks or cannot serialise. All SQL within them goes through the one parser and vetting. */
record StatementParser(Vetter vetter, VettingPolicy forBodies, VettingPolicy.OwnFunctions macros) {
    /** DuckDB has a catalog named system, so this is a CTE with a dot in its name. */
    static final String SYSTEM_TRANSFORMS = "system.transforms";

    private static final Pattern SYSTEM_NAME = Pattern.compile("(?i)(?<![\\w.])system\\s*+\\.\\s*+transforms\\b");
    private static final Pattern QUERY_IN_BRACKETS = Pattern.compile("(?i)\\(\\s*+(\\(|(select|from|with|values)\\b)");

    Statement parse(Fragment text, Snippet statement) {
        TokenCursor words = new TokenCursor(text, statement);
        if (words.skip("show transforms")) {
            return words.ending(
                    read("select name, source, target, state from system.transforms order by name", statement));
        }
        if (words.skip("show create transform")) {
            return words.ending(new Statement.ShowCreate(words.name()));
        }
        if (words.skip("create table")) {
            return new TableParser(words, statement, vetter).parse();
        }
        if (words.skip("create transform")) {
            return createTransform(words, statement);
        }
        if (words.skip("alter transform")) {
            String name = words.name();
            boolean pause = words.skip("pause");
            if (!pause) {
                words.expect("resume");
            }
            return words.ending(new Statement.AlterTransform(
                    name, pause ? TransformStatus.State.PAUSED : TransformStatus.State.RUNNING));
        }
        if (words.skip("insert into")) {
            TableName table = words.table();
            boolean listed = words.rest().masked().startsWith("(")
                    && !QUERY_IN_BRACKETS.matcher(words.rest().masked()).lookingAt();
            List<String> columns = listed ? words.bracketedNames() : List.of();
            return new Statement.Insert(table, columns, read(words.rest().text(), statement));
        }
        if (words.skip("delete from")) {
            TableName table = words.table();
            String predicate = words.skip("where")
                    ? Expression.parse(snippet(statement, words.rest().text()), vetter.parser())
                            .sql()
                    : words.ending("true");
            return new Statement.Delete(table, read("select * from " + table.sql() + " where " + predicate, statement));
        }
        return drop(words).orElseGet(() -> other(text, statement));
    }

    private static Optional<Statement> drop(TokenCursor words) {
        if (words.skip("drop table")) {
            Statement.Guard guard = words.guard("if exists");
            return Optional.of(words.ending(new Statement.DropTable(words.table(), guard)));
        }
        if (words.skip("drop transform")) {
            Statement.Guard guard = words.guard("if exists");
            return Optional.of(words.ending(new Statement.DropTransform(words.name(), guard)));
        }
        if (words.skip("drop subscriber")) {
            Statement.Guard guard = words.guard("if exists");
            String name = words.name();
            words.expect("on");
            return Optional.of(words.ending(new Statement.DropSubscriber(name, words.table(), guard)));
        }
        return Optional.empty();
    }

    private Statement createTransform(TokenCursor words, Snippet statement) {
        Statement.Guard guard = words.guard("if not exists");
        String name = words.name();
        words.expect("into");
        TableName target = words.table();
        words.expect("as");
        words.cutSettings(Map.of("start", List.of("latest")));
        return new Statement.CreateTransform(
                name,
                target,
                TransformBody.parse(snippet(statement, words.rest().text()), vetter, forBodies),
                guard);
    }

    private Statement other(Fragment text, Snippet statement) {
        try {
            return read(text.text(), statement);
        } catch (TransformException e) {
            throw e.error().code() != ErrorCode.TRANSFORM_STATEMENT_NOT_SELECT
                    ? e
                    : e.error()
                            .withDetail(
                                    e.error().detail().replaceFirst(", but must be one SELECT.*", "")
                                            + ", which is not run here. Write SELECT, INSERT, DELETE, CREATE or DROP TABLE, or a statement on a TRANSFORM.")
                            .exception();
        }
    }

    private Statement.Read read(String sql, Snippet statement) {
        VettingPolicy policy = forBodies.with(forBodies.functions().plus(macros));
        String respelled = Fragment.of(sql).replace(SYSTEM_NAME, identifier(SYSTEM_TRANSFORMS));
        Select select = vetter.parser()
                .parse(snippet(statement, respelled), policy.functions().tables());
        List<String> reads = vetter.vet(select, policy.withRelations(List.of(SYSTEM_TRANSFORMS)))
                .readsOrThrow(new Problems());
        return new Statement.Read(
                select,
                reads.stream().filter(key -> !key.equals(SYSTEM_TRANSFORMS)).toList(),
                reads.contains(SYSTEM_TRANSFORMS),
                !Collections.disjoint(select.functionNames(), macros.all()));
    }

    static Snippet snippet(Snippet statement, String part) {
        return Snippet.of(statement.subject(), part);
    }
}
