package io.github.cameltransform.internal.publish;

import io.github.cameltransform.api.ErrorCode;
import java.math.BigInteger;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;

/**
 * A batch's place in the order that its sender states.
 *
 * @param text a whole number or an instant, in its one spelling
 * @param data as in {@link Batch}
 */
record BatchVersion(String text, String data) implements Comparable<BatchVersion> {
    static BatchVersion parse(String given, String data) {
        String text = given.strip();
        try {
            return new BatchVersion(
                    text.matches("-?\\d{1,40}")
                            ? new BigInteger(text).toString()
                            : OffsetDateTime.parse(text.replace(' ', 'T'))
                                    .toInstant()
                                    .toString(),
                    data);
        } catch (DateTimeParseException e) {
            throw ErrorCode.RUN_RECIPE_INVALID
                    .error("the version is '" + text.substring(0, Math.min(text.length(), 80))
                            + "', but must be a whole number or an instant such as 2024-03-01T10:00:00Z.")
                    .exception();
        }
    }

    boolean isInstant() {
        return text.endsWith("Z");
    }

    /** Both are of one kind. */
    @Override
    public int compareTo(BatchVersion other) {
        return isInstant()
                ? Instant.parse(text).compareTo(Instant.parse(other.text))
                : new BigInteger(text).compareTo(new BigInteger(other.text));
    }
}
