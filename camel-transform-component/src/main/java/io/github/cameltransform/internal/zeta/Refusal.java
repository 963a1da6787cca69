package io.github.cameltransform.internal.zeta;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sql.Snippet;

/** A fault in a query, before anyone has said which query. Its message is the rest of a sentence about the query. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;

    Refusal(ErrorCode code, String predicate) {
        super(predicate, null, false, false);
        this.code = code;
    }

    static Refusal invalid(String predicate) {
        return new Refusal(ErrorCode.TRANSFORM_PLAN_INVALID, predicate);
    }

    static Refusal notInZeta(String construct) {
        return invalid("uses " + construct + ", but a Zeta query only projects and filters one row at a time."
                + " For all of SQL, use engine=duckdb.");
    }

    /** The query does not fit the columns or their types. */
    static Refusal mismatch(String sentences) {
        return new Refusal(ErrorCode.RUN_EXECUTION_FAILED, "failed: BINDER_ERROR: " + sentences);
    }

    static Refusal wrongType(Value value, String wanted) {
        return mismatch(
                "Found " + value.type().sql() + " where " + wanted + " is needed. Use CAST, or another column.");
    }

    /** Says which function a mismatch is in. */
    Refusal in(String function) {
        return isMismatch() ? new Refusal(code, getMessage() + " This is in " + function + ".") : this;
    }

    /** The error when no columns are known: then a mismatch is the query's own fault. */
    TransformException inText(Snippet query) {
        return toException(query, isMismatch() ? ErrorCode.TRANSFORM_PLAN_INVALID : code);
    }

    TransformException overColumns(Snippet query) {
        return toException(query, code);
    }

    private TransformException toException(Snippet query, ErrorCode reported) {
        TransformError error = query.error(reported, String.valueOf(getMessage()));
        return (isMismatch() ? error.withReason("BINDER_ERROR") : error).exception();
    }

    private boolean isMismatch() {
        return code == ErrorCode.RUN_EXECUTION_FAILED;
    }
}
