package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.api.TransformStatus;
import java.util.List;

/**
 * A transform, and how far it has come.
 *
 * @param position that of the last change of its source that its target reflects
 */
record Transform(
        String name,
        Definition definition,
        TransformStatus.State state,
        long position,
        long rowsEmitted,
        String lastError)
        implements Registry.Entry {

    /**
     * What never changes. Tables go by their keys.
     *
     * @param columns those that the body returns
     * @param keyOrigins for each column of the target's key, the one of the source's key that it is, or else an empty name. The list is empty if it does not retract
     */
    record Definition(String source, String target, String body, List<String> columns, List<String> keyOrigins) {}

    Transform in(TransformStatus.State newState, String error) {
        return new Transform(name, definition, newState, position, rowsEmitted, error);
    }

    Transform advanced(long newPosition, long emitted) {
        return new Transform(name, definition, state, newPosition, rowsEmitted + emitted, lastError);
    }
}
