package io.github.cameltransform.internal.sql;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.sandbox.DuckDbException;

/** A failure that compiled SQL raises on purpose. Vetting allows no error(), so its words are cast to a type that cannot hold them. */
public final class RaisedFailure {
    /** Not characters in any text. */
    private static final String START = "\uFDD1";

    private static final String END = "\uFDD2";

    private RaisedFailure() {}

    /** SQL that fails with this text, unless it is NULL. */
    public static String of(String text, SqlType type) {
        return "('" + START + "' || " + text + " || '" + END + "')::"
                + (type.equals(SqlType.JSON) ? "INTEGER::JSON" : type.sql());
    }

    /** The error without DuckDB's words about the cast. */
    static TransformError unwrap(DuckDbException failure, String subject) {
        String words = failure.message();
        int start = words.indexOf(START);
        int end = words.lastIndexOf(END);
        if (start < 0 || end < start) {
            return failure.toError(subject);
        }
        return ErrorCode.RUN_EXECUTION_FAILED
                .error(subject + " failed: " + failure.reason() + ": " + words.substring(start + 1, end))
                .withReason(failure.reason());
    }
}
