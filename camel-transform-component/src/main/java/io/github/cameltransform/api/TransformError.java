package io.github.cameltransform.api;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Why a run failed: one immutable value, the same in Java, on an exchange and as JSON. */
// Not Serializable, or JMS would send it as an object instead of JSON. An exception is serialized with its fields.
public final class TransformError {

    /** Each {@code with} method changes one field of a fresh copy; nothing changes once an error holds it. */
    static final class Fields implements Serializable {
        private static final long serialVersionUID = 1;

        final ErrorCode code;
        String detail;
        Stage stage;
        boolean retryable;

        @Nullable
        String reason;

        @Nullable
        String step;

        @Nullable
        String source;

        @Nullable
        String column;

        @Nullable
        Long line;

        @Nullable
        String excerpt;

        transient @Nullable BuildReport report;

        Fields(ErrorCode code, Stage stage, String detail) {
            this.code = code;
            this.stage = stage;
            this.detail = detail;
        }
    }

    private final Fields fields;

    TransformError(Fields fields) {
        this.fields = fields;
    }

    Fields fields() {
        return fields;
    }

    static TransformError of(ErrorCode code, Stage stage, String detail) {
        Fields fields = new Fields(code, stage, detail);
        fields.retryable = code == ErrorCode.TRANSFORM_STORE_UNAVAILABLE;
        return new TransformError(fields);
    }

    public ErrorCode code() {
        return fields.code;
    }

    public Stage failedStage() {
        return fields.stage;
    }

    /** What is wrong, where, and what to write instead. */
    public String detail() {
        return fields.detail;
    }

    /** True only where the same message may succeed later. */
    public boolean retryable() {
        return fields.retryable;
    }

    /** A finer code, such as {@code BINDER_ERROR}. */
    public Optional<String> reason() {
        return Optional.ofNullable(fields.reason);
    }

    public Optional<String> step() {
        return Optional.ofNullable(fields.step);
    }

    public Optional<String> source() {
        return Optional.ofNullable(fields.source);
    }

    /** The name of the column at fault. */
    public Optional<String> column() {
        return Optional.ofNullable(fields.column);
    }

    /** From 1: in the step's SQL when there is a step, in the source when there is a source, else in the recipe. */
    public Optional<Long> line() {
        return Optional.ofNullable(fields.line);
    }

    /** The offending line with a caret below it, for display. It is not part of the JSON. */
    public Optional<String> excerpt() {
        return Optional.ofNullable(fields.excerpt);
    }

    /** How every model fared, when a build has failed. */
    public Optional<BuildReport> report() {
        return Optional.ofNullable(fields.report);
    }

    public TransformError withReport(BuildReport report) {
        return with(copy -> copy.report = report);
    }

    public TransformError withDetail(String detail) {
        return with(copy -> copy.detail = detail);
    }

    public TransformError withStage(Stage stage) {
        return with(copy -> copy.stage = stage);
    }

    public TransformError withReason(String reason) {
        return with(copy -> copy.reason = reason);
    }

    public TransformError withStep(String step) {
        return with(copy -> copy.step = step);
    }

    public TransformError withSource(String source) {
        return with(copy -> copy.source = source);
    }

    public TransformError withColumn(String column) {
        return with(copy -> copy.column = column);
    }

    public TransformError withLine(long line) {
        return with(copy -> copy.line = line);
    }

    public TransformError withExcerpt(String excerpt) {
        return with(copy -> copy.excerpt = excerpt);
    }

    public TransformError asRetryable() {
        return with(copy -> copy.retryable = true);
    }

    /** The exception that carries this error: a {@link RetryableTransformException} when it is retryable. */
    public TransformException exception() {
        return retryable() ? new RetryableTransformException(this) : new TransformException(this);
    }

    /** The detail without line breaks or other control characters, as a header or a log line needs it. */
    public String detailOnOneLine() {
        return fields.detail.replaceAll("[\\p{Cc}\\u2028\\u2029]+ *", " ").strip();
    }

    public String toJson() {
        return json().toString();
    }

    @JsonValue
    ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("code", code().name()).put("failed_stage", failedStage().id());
        reason().ifPresent(reason -> json.put("reason", reason));
        step().ifPresent(step -> json.put("step", step));
        source().ifPresent(source -> json.put("source", source));
        column().ifPresent(column -> json.put("column", column));
        line().ifPresent(line -> json.put("line", line));
        json.put("retryable", retryable()).put("detail", detail());
        report().ifPresent(report -> json.set("report", report.json()));
        return json;
    }

    private TransformError with(Consumer<Fields> change) {
        Fields copy = new Fields(fields.code, fields.stage, fields.detail);
        copy.retryable = fields.retryable;
        copy.reason = fields.reason;
        copy.step = fields.step;
        copy.source = fields.source;
        copy.column = fields.column;
        copy.line = fields.line;
        copy.excerpt = fields.excerpt;
        copy.report = fields.report;
        change.accept(copy);
        return new TransformError(copy);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TransformError error && json().equals(error.json());
    }

    @Override
    public int hashCode() {
        return json().hashCode();
    }

    /** {@code CODE: detail}, on one line. */
    @Override
    public String toString() {
        return code() + ": " + detailOnOneLine();
    }
}
