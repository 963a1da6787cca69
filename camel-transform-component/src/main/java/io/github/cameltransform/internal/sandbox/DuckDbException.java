package io.github.cameltransform.internal.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import io.github.cameltransform.internal.support.Json;
import java.sql.SQLException;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** DuckDB's refusal, before anyone has said which step or source it is about. */
public final class DuckDbException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_MESSAGE = 2000;

    // DuckDB reports these under kinds that do not tell.
    private static final Pattern COMMIT_WITHOUT_MEMORY =
            Pattern.compile("Failed to commit: (failed to (pin|allocate)|could not allocate) ");
    private static final Pattern INVALIDATED =
            Pattern.compile("Checkpoint failed|Database \"[^\"]*\" has been invalidated");

    private final String reason;
    private final int position;

    private DuckDbException(String kind, String message, int position, @Nullable SQLException cause) {
        super(message, cause);
        this.reason = kind.toUpperCase(Locale.ROOT).replace(' ', '_') + "_ERROR";
        this.position = position;
    }

    /** A sandbox has {@code errors_as_json} on; what fails before that, or in the driver, is plain text. */
    static DuckDbException from(SQLException e) {
        String text = String.valueOf(e.getMessage());
        int start = text.indexOf("{\"exception_type\"");
        if (start < 0) {
            Matcher plain =
                    Pattern.compile("([A-Za-z ]+?) Error: (.*)", Pattern.DOTALL).matcher(text);
            return plain.matches()
                    ? new DuckDbException(plain.group(1), plain.group(2), -1, e)
                    : new DuckDbException("Driver", text, -1, e);
        }
        JsonNode json = Json.parse(text.substring(start));
        return new DuckDbException(
                json.path("exception_type").asText(),
                json.path("exception_message").asText(),
                json.path("position").asInt(-1),
                e);
    }

    /** For SQL that we keep from DuckDB, where the caller treats that as any other failure of it. */
    public static DuckDbException refusing(String text) {
        return new DuckDbException("Binder", text, -1, null);
    }

    /** The kind of error, such as {@code BINDER_ERROR}. */
    public String reason() {
        return reason;
    }

    /** The byte offset in the statement, where DuckDB gives one. */
    public OptionalInt position() {
        return position < 0 ? OptionalInt.empty() : OptionalInt.of(position);
    }

    public String message() {
        return String.valueOf(getMessage());
    }

    /** Without DuckDB's own advice, which on memory is to change settings that nobody can here. */
    public String firstLine() {
        return message().lines().findFirst().orElse("");
    }

    /** Whether a resource ran out, which is no one expression's fault. */
    public boolean isExhaustion() {
        return isOutOfMemory() || isDiskFailure() || isDatabaseFailure();
    }

    public boolean isOutOfMemory() {
        return reason.equals("OUT_OF_MEMORY_ERROR")
                || (reason.startsWith("TRANSACTION")
                        && COMMIT_WITHOUT_MEMORY.matcher(message()).lookingAt());
    }

    /** Whether DuckDB will do no more until it is opened again. */
    boolean isFatal() {
        return reason.equals("INTERNAL_ERROR") || isInvalidation();
    }

    /** The typed error, with a subject such as "step monthly". */
    public TransformError toError(String subject) {
        if (isDatabaseFailure()) {
            return ErrorCode.TRANSFORM_STORE_UNAVAILABLE.error(
                    subject + " failed, because the database cannot be written: " + firstLine()
                            + ". Free some space or, if memory ran out, raise memoryLimit. Then send it again.");
        }
        if (isDiskFailure()) {
            return ScratchSpace.unavailable(message());
        }
        String text = isExhaustion()
                ? firstLine()
                        + " Raise memoryLimit (--memory-limit) or scratchLimit (--scratch-limit), or hold fewer rows at once."
                : message()
                        .substring(0, Math.min(message().length(), LONGEST_MESSAGE))
                        .strip();
        return ErrorCode.RUN_EXECUTION_FAILED
                .error(subject + " failed: " + reason + ": " + text)
                .withReason(reason);
    }

    private boolean isDiskFailure() {
        return reason.equals("IO_ERROR") && message().startsWith("Could not write");
    }

    private boolean isDatabaseFailure() {
        return isInvalidation()
                || (reason.startsWith("TRANSACTION") && message().contains("Could not write"));
    }

    private boolean isInvalidation() {
        return reason.equals("FATAL_ERROR")
                || (reason.equals("IO_ERROR") && INVALIDATED.matcher(message()).lookingAt());
    }
}
