package io.github.cameltransform.camel;

import java.util.Locale;

/** The columns of a recording, in the order that {@code kind: stream} demands. */
enum StreamColumn {
    EPOCH,
    EVENT_ID,
    EVENT_TIME,
    MEMBER,
    MESSAGE,
    MESSAGE_CLASS,
    MESSAGE_TYPE,
    RECEIVED_AT,
    SEQUENCE;

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
