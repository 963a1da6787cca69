package io.github.cameltransform.internal.sql;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import java.util.Optional;

/**
 * SQL that a user wrote, which makes the errors that point into it.
 *
 * @param subject how a message names it, such as "step monthly"
 */
public record Snippet(String subject, Optional<String> step, String text, Origin origin) {

    public enum Origin {
        WRITTEN,
        /** By a front end, from what the user wrote. A place in it would mean nothing to them. */
        COMPILED
    }

    public Snippet(String subject, Optional<String> step, String text) {
        this(subject, step, text, Origin.WRITTEN);
    }

    public Snippet compiledTo(String sql) {
        return new Snippet(subject, step, sql, Origin.COMPILED);
    }

    /** One that belongs to no step. */
    public static Snippet of(String subject, String text) {
        return new Snippet(subject, Optional.empty(), text);
    }

    public static Snippet ofStep(String id, String text) {
        return new Snippet("step " + id, Optional.of(id), text);
    }

    public TransformError error(ErrorCode code, String predicate) {
        return own(code.error(subject + " " + predicate));
    }

    public TransformException invalid(String predicate) {
        return error(ErrorCode.TRANSFORM_PLAN_INVALID, predicate).exception();
    }

    public TransformError failed(DuckDbException failure) {
        return own(RaisedFailure.unwrap(failure, subject));
    }

    /** Says that the error is about this snippet. */
    TransformError own(TransformError error) {
        return step.map(error::withStep).orElse(error);
    }
}
