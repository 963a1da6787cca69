package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.RowSelect;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.InferredTable;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** Holds the body of a new transform to its source and its target. */
record TransformValidator(TransformBody body, LoggedTable source, LoggedTable target, Sandbox session) {

    Transform transform(String name) {
        Snippet snippet = body.written().select().snippet();
        if (!target.isKeyed()) {
            throw invalid("writes to " + target.shown() + ", which is not keyed. Give the target a PRIMARY KEY.")
                    .exception();
        }
        if (body.written().usesWholeRow(source.columnNames())) {
            throw RowSelect.refusal(snippet, "the whole row as one value");
        }
        List<SqlType.Field> returned = returned();
        InferredTable.requireDistinct(returned, snippet);
        returned.forEach(this::requireAssignable);
        List<String> names = SqlType.Field.names(returned);
        for (String key : target.key()) {
            if (!Names.keys(names).contains(Names.key(key))) {
                throw invalid("does not return " + key + ", which is in the key of " + target.shown() + ". Select it.")
                        .withColumn(key)
                        .exception();
            }
        }
        List<String> origins = target.key().stream()
                .map(key -> body.written()
                        .origin(key, source.columnNames())
                        .filter(Names.keys(source.key())::contains)
                        .orElse(""))
                .toList();
        boolean retracts = source.isKeyed() && origins.containsAll(Names.keys(source.key()));
        return new Transform(
                name,
                new Transform.Definition(
                        source.name().key(), target.name().key(), body.text(), names, retracts ? origins : List.of()),
                TransformStatus.State.RUNNING,
                source.position(),
                0,
                "");
    }

    private List<SqlType.Field> returned() {
        Select select = body.written().select();
        Query query = new Query().describe(new Relation.Step("body", select, List.of(), Optional.empty()));
        try {
            return Contract.Returned.fields(Contract.Returned.of(query.runIn(session)));
        } catch (DuckDbException e) {
            throw query.failed(e, select.snippet()).exception();
        }
    }

    private void requireAssignable(SqlType.Field column) {
        SqlType wanted = SqlType.Field.find(target.fields(), column.name())
                .orElseThrow(() -> invalid("returns " + column.name() + ", which " + target.shown()
                                + " does not have. It has: " + Names.list(target.columnNames()) + ".")
                        .withColumn(column.name())
                        .exception())
                .type();
        if (!isLossless(column.type(), wanted)) {
            throw invalid("returns " + column.name() + " as " + column.type().sql() + ", which may not fit the "
                            + wanted.sql() + " of " + target.shown() + ". Cast it.")
                    .withColumn(column.name())
                    .exception();
        }
    }

    private static boolean isLossless(SqlType from, SqlType to) {
        if (from.equals(to) || from.equals(SqlType.NULL)) {
            return true;
        }
        if (from instanceof SqlType.ListOf items && to instanceof SqlType.ListOf wanted) {
            return isLossless(items.element(), wanted.element());
        }
        if (from.isInteger()) {
            boolean keepsSign = from.sql().startsWith("U") || !to.sql().startsWith("U");
            return (to.isInteger() || to.isFloating())
                    ? keepsSign && bits(from) <= bits(to)
                    : to instanceof SqlType.Decimal decimal
                            && BigInteger.TWO.pow(bits(from)).toString().length()
                                    <= decimal.precision() - decimal.scale();
        }
        if (from instanceof SqlType.Decimal whole
                && whole.scale() == 0
                && to.isInteger()
                && !to.sql().startsWith("U")) {
            return BigInteger.TEN.pow(whole.precision()).bitLength() <= bits(to);
        }
        if (from instanceof SqlType.Decimal narrow && to instanceof SqlType.Decimal wide) {
            return narrow.scale() <= wide.scale()
                    && narrow.precision() - narrow.scale() <= wide.precision() - wide.scale();
        }
        return (from.sql() + ">" + to.sql())
                .matches("(?s)FLOAT>DOUBLE|(DATE|TIMESTAMP_M?S)>TIMESTAMP|(JSON|UUID|ENUM\\(.*)>VARCHAR");
    }

    /** Those that a type has for the magnitude of a whole number. */
    private static int bits(SqlType number) {
        int signed = switch (number.sql().replaceFirst("^U", "")) {
            case "TINYINT" -> 7;
            case "SMALLINT" -> 15;
            case "FLOAT" -> 24;
            case "INTEGER" -> 31;
            case "DOUBLE" -> 53;
            case "BIGINT" -> 63;
            default -> 127;
        };
        return signed + (number.sql().startsWith("U") ? 1 : 0);
    }

    private TransformError invalid(String predicate) {
        return body.written().select().snippet().error(ErrorCode.TRANSFORM_PLAN_INVALID, predicate);
    }
}
